//! One checked quota, from its leaf in the document.

use crate::input::error::{Code, Error};
use crate::input::given::{A_WHOLE_NUMBER, Given};
use crate::input::limits;
use crate::quota::key::{A_KEY_ID, KeyId};
use crate::quota::owner::Owner;
use crate::quota::written::{Scope, Written};
use crate::time::instant::{AN_INSTANT, Instant};
use crate::time::window::Schedule;

/// A limit on what one owner may use in each window.
#[derive(Clone, Debug)]
pub struct Quota {
    /// Its level in the document.
    pub scope: Scope,
    /// Its name in that level.
    pub id: String,
    pub(crate) owner: Owner,
    pub(crate) limit: u128,
    pub(crate) since: Instant,
    pub(crate) schedule: Schedule,
}

impl Quota {
    /// Checks the id and every field.
    pub(crate) fn check(written: &Written) -> Result<Self, Error> {
        let Written { scope, id, leaf } = written;
        let owner = named_owner(written)?;
        written.check_is_object()?;
        let (reset, zone) = (leaf.field("reset"), leaf.field("timeZone"));
        Ok(Self {
            scope: *scope,
            id: id.clone(),
            owner,
            limit: written.read("limit", Given::whole, Code::BadLeaf, A_WHOLE_NUMBER)?.into(),
            schedule: Schedule::check(reset, zone, Code::BadLeaf, || written.path())?,
            since: since(written)?,
        })
    }

    pub(crate) fn path(&self) -> String {
        self.scope.path(&self.id)
    }
}

pub(crate) fn since(written: &Written) -> Result<Instant, Error> {
    written.check_is_object()?;
    written.read("since", Instant::read, Code::BadTime, AN_INSTANT)
}

fn named_owner(written: &Written) -> Result<Owner, Error> {
    let Written { scope, id, .. } = written;
    let bad = |expected| {
        Error::new(Code::BadLeaf, written.path(), format!("is misnamed, expected {expected}"))
    };
    match scope {
        Scope::Key => KeyId::parse(id.as_bytes()).map(Owner::Key).ok_or_else(|| bad(A_KEY_ID)),
        _ if limits::name_is_too_long(id) => Err(limits::long_name(&written.path())),
        Scope::Account if id.is_empty() => Err(bad("an account name")),
        Scope::Account => Ok(Owner::Account(id.clone())),
    }
}
