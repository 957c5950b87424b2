//! One quota, from its leaf in the organization document.

use serde::Deserialize;

use crate::input::error::{Code, Error};
use crate::input::given::{A_WHOLE_NUMBER, Given};
use crate::input::limits;
use crate::input::text::Step;
use crate::quota::key::{A_KEY_ID, KeyId};
use crate::time::instant::{AN_INSTANT, Instant};
use crate::time::window::Schedule;

/// What a quota is set on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// One account.
    Account,
    /// One agent's model keys.
    Key,
}

impl Scope {
    /// Where the leaf for `id` stands in the document.
    #[cold]
    #[inline(never)]
    pub(crate) fn path(self, id: &str) -> String {
        let level = match self {
            Self::Account => "daily",
            Self::Key => "keys",
        };
        format!("launch.limits.tokens.{level}{}", Step(id))
    }
}

/// A quota's fields, unchecked.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Leaf {
    /// Tokens a day.
    pub limit: Given,
    /// Earlier records do not count.
    pub since: Given,
    /// `HH:MM` on the zone's wall clock.
    pub reset: Given,
    /// An IANA name or an offset.
    pub time_zone: Given,
}

/// A quota as the document has it.
#[derive(Clone, Debug, Deserialize)]
pub struct Written {
    /// Which level of the document it is in.
    pub scope: Scope,
    /// The account or key id.
    pub id: String,
    /// Its fields, or whatever stands where an object should.
    pub leaf: Result<Leaf, Given>,
}

impl Written {
    pub(crate) fn path(&self) -> String {
        self.scope.path(&self.id)
    }

    pub(crate) fn fields(&self) -> Result<&Leaf, Error> {
        let expected = "an object with limit, since, reset and timeZone";
        let bad = |found| Error::unexpected(Code::BadLeaf, &self.path(), found, expected);
        self.leaf.as_ref().map_err(bad)
    }

    pub(crate) fn since(&self) -> Result<Instant, Error> {
        let since = &self.fields()?.since;
        Instant::read(since).ok_or_else(|| {
            Error::unexpected(Code::BadTime, &(self.path() + ".since"), since, AN_INSTANT)
        })
    }

    /// Checks the id, and gives it as a key if this is a key quota.
    fn key(&self) -> Result<Option<KeyId>, Error> {
        let bad = |expected| {
            Error::new(Code::BadLeaf, self.path(), format!("is misnamed, expected {expected}"))
        };
        match self.scope {
            Scope::Key => KeyId::parse(self.id.as_bytes()).map(Some).ok_or_else(|| bad(A_KEY_ID)),
            Scope::Account if self.id.is_empty() => Err(bad("an account name")),
            Scope::Account if limits::name_is_too_long(&self.id) => {
                Err(limits::long_name(&self.path()))
            }
            Scope::Account => Ok(None),
        }
    }
}

/// A checked quota.
#[derive(Clone, Debug)]
pub struct Quota {
    pub(crate) id: String,
    /// `None` for an account quota.
    pub(crate) key: Option<KeyId>,
    pub(crate) limit: u64,
    pub(crate) since: Instant,
    pub(crate) schedule: Schedule,
}

impl Quota {
    /// Checks the id and every field.
    pub fn check(written: &Written) -> Result<Self, Error> {
        let key = written.key()?;
        let Leaf { limit, reset, time_zone, .. } = written.fields()?;
        let bad_limit = || {
            Error::unexpected(Code::BadLeaf, &(written.path() + ".limit"), limit, A_WHOLE_NUMBER)
        };
        Ok(Self {
            id: written.id.clone(),
            key,
            limit: limit.whole().ok_or_else(bad_limit)?,
            schedule: Schedule::check(reset, time_zone, Code::BadLeaf, || written.path())?,
            since: written.since()?,
        })
    }

    pub(crate) fn path(&self) -> String {
        self.key.map_or(Scope::Account, |_| Scope::Key).path(&self.id)
    }
}
