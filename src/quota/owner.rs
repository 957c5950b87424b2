//! Whose records a quota counts, and whose launches it stops.

use rustc_hash::FxHashMap;

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::input::limits;
use crate::quota::key::KeyId;
use crate::quota::lineage::Lineages;

pub(crate) const AN_ACCOUNT: &str = "an account name or null";
pub(crate) const A_KEY_ID_OR_NULL: &str = "a key id of 12 hex digits or null";

/// The launch that a question is about.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The account that it runs on.
    pub account: Option<String>,
    /// The model key that it uses.
    pub key: Option<KeyId>,
}

impl Subject {
    /// A launch on this account, with no model key.
    pub fn on_account(name: &str) -> Self {
        Self { account: Some(name.to_owned()), key: None }
    }

    /// The account must be given, if only as null. The key may be left out.
    pub fn check(account: Given, key: &Given) -> Result<Self, Error> {
        let bad =
            |path, found, expected| Error::unexpected(Code::BadSubject, path, found, expected);
        let account = match account {
            Given::Null => None,
            Given::Text(name) if limits::name_is_too_long(&name) => {
                return Err(limits::long_name("subject.account"));
            }
            Given::Text(name) if !name.is_empty() => Some(name),
            other => return Err(bad("subject.account", &other, AN_ACCOUNT)),
        };
        let bad_key = || bad("subject.modelKeyId", key, A_KEY_ID_OR_NULL);
        let key = match key {
            Given::Null | Given::Missing => None,
            _ => Some(KeyId::read(key).ok_or_else(bad_key)?),
        };
        Ok(Self { account, key })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Everyone,
    Account(String),
    /// One key. If it is still that once the lineages are known, it is an orphan.
    Key(KeyId),
    Lineage(Vec<KeyId>),
}

/// An owner's position among those that have a quota.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct OwnerId(pub usize);

/// Each owner once, however many quotas it has.
#[derive(Debug, Default)]
pub(crate) struct Owners {
    pub all: Vec<Owner>,
    pub everyone: Option<OwnerId>,
    accounts: FxHashMap<String, OwnerId>,
    keys: FxHashMap<KeyId, OwnerId>,
}

impl Owners {
    pub fn add(&mut self, owner: &Owner, lineages: &Lineages) -> OwnerId {
        let next = OwnerId(self.all.len());
        let (id, lineage) = match owner {
            Owner::Everyone => (*self.everyone.get_or_insert(next), None),
            Owner::Account(name) => (*self.accounts.entry(name.clone()).or_insert(next), None),
            Owner::Key(key) => (*self.keys.entry(*key).or_insert(next), lineages.holding(*key)),
            Owner::Lineage(keys) => (next, Some(keys.as_slice())),
        };
        if id == next {
            self.keys.extend(lineage.unwrap_or_default().iter().map(|&key| (key, id)));
            self.all
                .push(lineage.map_or_else(|| owner.clone(), |keys| Owner::Lineage(keys.into())));
        }
        id
    }

    pub fn get(&self, id: OwnerId) -> Option<&Owner> {
        self.all.get(id.0)
    }

    pub fn of_account(&self, name: &str) -> Option<OwnerId> {
        self.accounts.get(name).copied()
    }

    pub fn account_names(&self) -> impl Iterator<Item = &String> {
        self.accounts.keys()
    }

    #[inline(always)]
    pub fn of_key(&self, key: KeyId) -> Option<OwnerId> {
        self.keys.get(&key).copied()
    }

    /// An orphan's quota counts its one key, and limits no launch.
    pub fn is_orphan(&self, id: OwnerId) -> bool {
        matches!(self.get(id), Some(Owner::Key(_)))
    }

    /// Those whose quotas apply to a launch.
    pub fn of_subject(&self, subject: &Subject) -> [Option<OwnerId>; 3] {
        let account = subject.account.as_deref().and_then(|name| self.of_account(name));
        let key = subject.key.and_then(|key| self.of_key(key));
        [account, key.filter(|&id| !self.is_orphan(id)), self.everyone]
    }
}
