//! A document's quotas, and whose records each of them counts.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::input::limits;
use crate::quota::key::KeyId;
use crate::quota::leaf::{Quota, Written};
use crate::quota::lineage::Lineages;
use crate::quota::question::Subject;

/// The position of an account or a set of keys among those that have a quota. The n-th account
/// quota's account is the n-th owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnerId(pub usize);

/// Whose records a quota counts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Account(String),
    Lineage(Vec<KeyId>),
    /// A key in no lineage. Its quota counts it alone, and limits no launch.
    Orphan(KeyId),
}

/// Checked quotas, in the document's order.
#[derive(Debug, Default)]
pub struct Quotas {
    quotas: Vec<(Quota, OwnerId)>,
    owners: Vec<Owner>,
    accounts: FxHashMap<String, OwnerId>,
    keys: FxHashMap<KeyId, OwnerId>,
}

impl Quotas {
    /// Checks the quotas, accounts first, and then the lineages if a key quota needs them.
    pub fn check(written: &[Written], lineages: Option<&[Vec<Given>]>) -> Result<Self, Error> {
        limits::check_quotas(written.len())?;
        let mut keys = FxHashSet::default();
        let mut checked = Vec::with_capacity(written.len());
        for leaf in written {
            let quota = Quota::check(leaf)?;
            if quota.key.is_some_and(|key| !keys.insert(key)) {
                return Err(second_quota(leaf));
            }
            checked.push(quota);
        }
        let lineages = match lineages {
            _ if keys.is_empty() => Lineages::default(),
            Some(lineages) => Lineages::check(lineages)?,
            None => {
                let problem = "is missing, expected one array of key ids per agent";
                return Err(Error::new(Code::BadLineages, "lineages", problem));
            }
        };

        let mut quotas = Self::default();
        for (quota, leaf) in checked.into_iter().zip(written) {
            let owner = match quota.key {
                Some(key) => quotas.add_key(key, &lineages),
                None => quotas.add_account(&quota.id).ok_or_else(|| second_quota(leaf))?,
            };
            quotas.quotas.push((quota, owner));
        }
        Ok(quotas)
    }

    /// The owner of an account's records, if the account has a quota.
    pub fn account_owner(&self, account: &str) -> Option<OwnerId> {
        self.accounts.get(account).copied()
    }

    pub(crate) fn key_count(&self) -> usize {
        self.keys.len()
    }

    #[inline(always)]
    pub(crate) fn key_owner(&self, key: KeyId) -> Option<OwnerId> {
        self.keys.get(&key).copied()
    }

    /// The quotas that apply to `subject`, or all of them, each with its position.
    pub(crate) fn applying_to(
        &self,
        subject: Option<&Subject>,
    ) -> impl Iterator<Item = (usize, &Quota, OwnerId)> {
        let owners = subject.map(|subject| {
            let account = subject.account.as_deref().and_then(|name| self.account_owner(name));
            let key = subject.key.and_then(|key| self.key_owner(key));
            [account, key.filter(|&owner| !self.is_orphan(owner))]
        });
        let all = self.quotas.iter().enumerate();
        all.map(|(index, (quota, owner))| (index, quota, *owner))
            .filter(move |&(.., owner)| owners.is_none_or(|owners| owners.contains(&Some(owner))))
    }

    pub(crate) fn get(&self, index: usize) -> Option<&(Quota, OwnerId)> {
        self.quotas.get(index)
    }

    pub(crate) fn owner(&self, id: OwnerId) -> Option<&Owner> {
        self.owners.get(id.0)
    }

    pub(crate) fn owner_count(&self) -> usize {
        self.owners.len()
    }

    pub(crate) fn is_orphan(&self, id: OwnerId) -> bool {
        matches!(self.owner(id), Some(Owner::Orphan(_)))
    }

    fn add_account(&mut self, account: &str) -> Option<OwnerId> {
        let id = OwnerId(self.owners.len());
        self.owners.push(Owner::Account(account.to_owned()));
        self.accounts.insert(account.to_owned(), id).is_none().then_some(id)
    }

    fn add_key(&mut self, key: KeyId, lineages: &Lineages) -> OwnerId {
        if let Some(shared) = self.key_owner(key) {
            return shared;
        }
        let id = OwnerId(self.owners.len());
        let lineage = lineages.holding(key);
        self.keys.extend(lineage.unwrap_or(&[key]).iter().map(|&member| (member, id)));
        self.owners.push(lineage.map_or(Owner::Orphan(key), |keys| Owner::Lineage(keys.to_vec())));
        id
    }
}

pub(crate) fn second_quota(leaf: &Written) -> Error {
    let problem = "is a second quota for one id, expected one (key ids ignore letter case)";
    Error::new(Code::BadLeaf, leaf.path(), problem)
}
