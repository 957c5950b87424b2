//! One checked quota, from its leaf in the document.
//!
//! A budget says all of what a quota is. The daily quota on an account or a key is the special
//! case that takes its owner from its name, and counts tokens by the day.

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::input::limits;
use crate::quota::key::{A_KEY_ID, KeyId};
use crate::quota::owner::Owner;
use crate::quota::threshold::{self, DEFAULT_THRESHOLD};
use crate::quota::unit::Unit;
use crate::quota::written::{Scope, Written};
use crate::time::instant::{AN_INSTANT, Instant};
use crate::time::window::{Period, Schedule, Window};

/// A limit on what one owner may use in each window.
#[derive(Clone, Debug)]
pub struct Quota {
    /// Its level in the document.
    pub scope: Scope,
    /// Its name in that level.
    pub id: String,
    /// What it counts in.
    pub unit: Unit,
    /// The most for each window, without any top-up.
    pub limit: u128,
    /// Its windows.
    pub schedule: Schedule,
    pub(crate) owner: Owner,
    pub(crate) since: Instant,
    pub(crate) thresholds: Vec<u8>,
    /// A top-up, and when it lapses.
    pub(crate) grant: Option<(u128, Instant)>,
}

impl Quota {
    /// Checks the id and every field.
    pub(crate) fn check(written: &Written) -> Result<Self, Error> {
        let quota = Self::check_own_fields(written)?;
        written.check_other_fields().map(|()| quota)
    }

    /// Like `check`, but for the fields that no quota of its kind has.
    pub(crate) fn check_own_fields(written: &Written) -> Result<Self, Error> {
        let Written { scope, id, leaf } = written;
        let (is_budget, path) = (*scope == Scope::Budget, || written.path());
        let owner = owner(written)?;
        written.check_is_object()?;
        let (unit, period) = if is_budget {
            let unit = written.read("unit", Unit::read, Code::BadLeaf, "\"tokens\" or \"usd\"")?;
            (unit, Period::check(leaf.field("per"), leaf.field("on"), Code::BadLeaf, path)?)
        } else {
            (Unit::Tokens, Period::Day)
        };
        let limit = written.read("limit", |it| unit.amount(it), Code::BadLeaf, unit.expected())?;
        let schedule =
            Schedule::check(leaf.field("reset"), leaf.field("timeZone"), Code::BadLeaf, path)?;
        let has = |field| is_budget && *leaf.field(field) != Given::Missing;
        Ok(Self {
            scope: *scope,
            id: id.clone(),
            unit,
            limit,
            schedule: schedule.every(period),
            owner,
            since: if has("since") || !is_budget { since(written)? } else { Instant::BEGINNING },
            thresholds: match has("warnAt") {
                true => threshold::check(written)?,
                false => vec![DEFAULT_THRESHOLD],
            },
            grant: has("grant").then(|| grant(written, unit)).transpose()?,
        })
    }

    /// The top-up for the window that holds `now`. One that outlasts it was made for another.
    pub(crate) fn extra(&self, window: Window, now: Instant) -> u128 {
        let current = self.grant.filter(|&(_, until)| now < until && until <= window.resets_at);
        current.map_or(0, |(amount, _)| amount)
    }

    pub(crate) fn path(&self) -> String {
        self.scope.path(&self.id)
    }
}

pub(crate) fn since(written: &Written) -> Result<Instant, Error> {
    written.check_is_object()?;
    written.read("since", Instant::read, Code::BadTime, AN_INSTANT)
}

fn owner(written: &Written) -> Result<Owner, Error> {
    let Written { scope, id, leaf } = written;
    let misnamed = |expected| {
        Error::new(Code::BadLeaf, written.path(), format!("is misnamed, expected {expected}"))
    };
    let bad = |field, expected| Err(written.unexpected(field, Code::BadLeaf, expected));
    match (scope, leaf.field("account"), leaf.field("key")) {
        (Scope::Key, ..) => {
            KeyId::parse(id.as_bytes()).map(Owner::Key).ok_or_else(|| misnamed(A_KEY_ID))
        }
        _ if limits::name_is_too_long(id) => Err(limits::long_name(&written.path())),
        (Scope::Account, ..) if id.is_empty() => Err(misnamed("an account name")),
        (Scope::Account, ..) => Ok(Owner::Account(id.clone())),
        _ if id.is_empty() => Err(misnamed("a name")),
        (_, Given::Missing, Given::Missing) => Ok(Owner::Everyone),
        (_, Given::Missing, _) => {
            written.read("key", KeyId::read, Code::BadLeaf, A_KEY_ID).map(Owner::Key)
        }
        (_, Given::Text(name), Given::Missing) if limits::name_is_too_long(name) => {
            Err(limits::long_name(&(written.path() + ".account")))
        }
        (_, Given::Text(name), Given::Missing) if !matches!(name.as_str(), "" | "*") => {
            Ok(Owner::Account(name.clone()))
        }
        (.., Given::Missing) => {
            bad("account", "an account's name, or no such field for all accounts")
        }
        _ => bad("key", "an account or a key, and not both"),
    }
}

fn grant(written: &Written, unit: Unit) -> Result<(u128, Instant), Error> {
    let grant = written.leaf.field("grant");
    if grant.fields().len() != 2 || *grant.field("until") == Given::Missing {
        let expected = "an object with both amount and until, and no other field";
        return Err(written.unexpected("grant", Code::BadLeaf, expected));
    }
    let (amount, path) = (grant.field("amount"), written.path() + ".grant");
    let bad =
        || Error::unexpected(Code::BadLeaf, &format!("{path}.amount"), amount, unit.expected());
    Ok((
        unit.amount(amount).ok_or_else(bad)?,
        Instant::check(grant.field("until"), &format!("{path}.until"))?,
    ))
}
