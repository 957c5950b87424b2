//! A write to the organization document, and the `since` that each quota comes out with.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::input::limits;
use crate::quota::key::KeyId;
use crate::quota::leaf::{Leaf, Quota, Scope, Written};
use crate::quota::lineage::Lineages;
use crate::quota::quotas::second_quota;
use crate::time::instant::Instant;

/// Changes to some of a document's quotas.
#[derive(Debug, Deserialize)]
pub struct Write {
    /// The document's quotas before the write.
    pub old: Vec<Written>,
    /// The fields to set in each quota. Null in place of a leaf removes the quota.
    pub changes: Vec<Written>,
    /// The quotas whose count starts again.
    pub resets: Vec<(Scope, String)>,
    /// When the write happens.
    pub now: Given,
}

/// What becomes of one quota.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// Its position in `old`, unless it is new.
    pub old: Option<usize>,
    /// Its position in `changes`, unless it is only reset.
    pub change: Option<usize>,
    /// Its `since`, unless it keeps the one that it has or is removed.
    pub since: Option<Instant>,
}

/// A write whose every touched leaf comes out valid.
#[derive(Debug)]
pub struct Plan<'a> {
    old: &'a [Written],
    edits: Vec<Edit>,
    /// Each new key quota that is not also reset, with its position in `edits`.
    heirs: Vec<(usize, KeyId)>,
    adds_key: bool,
}

/// What makes two ids the same quota: a key id has one name in any letter case.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name<'a> {
    Spelled(Scope, &'a str),
    Key(KeyId),
}

impl<'a> Name<'a> {
    fn of(scope: Scope, id: &'a str) -> Self {
        let key = KeyId::parse(id.as_bytes()).filter(|_| scope == Scope::Key);
        key.map_or(Self::Spelled(scope, id), Self::Key)
    }
}

/// The quota that an id in a write stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Target<'a> {
    Old(usize),
    New(Name<'a>),
}

impl Write {
    /// Checks the write. Leaves that it does not touch may be broken.
    pub fn plan(&self) -> Result<Plan<'_>, Error> {
        let now = Instant::check_clock(&self.now, "now")?;
        let mut plan = Plan { old: &self.old, edits: vec![], heirs: vec![], adds_key: false };
        let (mut added, mut removed) = (0, 0);
        for (position, mut edit) in self.edits(now)?.into_iter().enumerate() {
            let old = edit.old.and_then(|index| self.old.get(index));
            let change = edit.change.and_then(|index| self.changes.get(index));
            if change.is_some_and(is_removal) {
                removed += 1;
            } else if let Some(named) = old.or(change) {
                let is_reset = edit.since.is_some();
                if old.is_none() {
                    edit.since = Some(now);
                    added += 1;
                }
                let leaf = Ok(merge(old, change, edit.since)?);
                let quota = Quota::check(&Written { leaf, ..named.clone() })?;
                if let (None, Some(key)) = (old, quota.key) {
                    plan.adds_key = true;
                    plan.heirs.extend((!is_reset).then_some((position, key)));
                }
            }
            plan.edits.push(edit);
        }
        limits::check_quotas(self.old.len() + added - removed)?;
        Ok(plan)
    }

    /// One edit for each quota that is named, with `since` set if it is reset.
    fn edits(&self, now: Instant) -> Result<Vec<Edit>, Error> {
        // The exact spelling comes first, so that one of two leaves for an id can be removed.
        let mut stored = FxHashMap::default();
        for (index, Written { scope, id, .. }) in self.old.iter().enumerate() {
            stored.insert(Name::Spelled(*scope, id), index);
            stored.entry(Name::of(*scope, id)).or_insert(index);
        }
        let target = |scope, id| {
            let name = Name::of(scope, id);
            let index = stored.get(&Name::Spelled(scope, id)).or_else(|| stored.get(&name));
            index.map_or(Target::New(name), |&index| Target::Old(index))
        };
        let old = |target| if let Target::Old(index) = target { Some(index) } else { None };

        let (mut edits, mut positions) = (Vec::new(), FxHashMap::default());
        for (index, change) in self.changes.iter().enumerate() {
            let target = target(change.scope, &change.id);
            if change.leaf.as_ref().is_ok_and(|leaf| leaf.since != Given::Missing) {
                let problem = "is in the changes, and only the writer sets it (a reset sets now)";
                return Err(Error::new(Code::SinceRefused, change.path() + ".since", problem));
            }
            if is_removal(change) && old(target).is_none() {
                return Err(no_such_quota(change.scope, &change.id, "remove"));
            }
            if positions.insert(target, index).is_some() {
                return Err(second_quota(change));
            }
            edits.push(Edit { old: old(target), change: Some(index), since: None });
        }
        for (scope, id) in &self.resets {
            let target = target(*scope, id);
            let position = *positions.entry(target).or_insert_with(|| {
                edits.push(Edit { old: old(target), change: None, since: None });
                edits.len() - 1
            });
            let remains = match self.changes.get(position) {
                Some(change) => !is_removal(change),
                None => old(target).is_some(),
            };
            let edit = edits.get_mut(position).filter(|_| remains);
            edit.ok_or_else(|| no_such_quota(*scope, id, "reset"))?.since = Some(now);
        }
        Ok(edits)
    }
}

impl Plan<'_> {
    /// Whether the write adds a key quota. Only then are lineages looked up.
    pub fn needs_lineages(&self) -> bool {
        self.adds_key
    }

    /// The edits. A new key quota takes the earliest `since` among the old ones in its lineage.
    pub fn finish(mut self, lineages: &[Vec<Given>]) -> Result<Vec<Edit>, Error> {
        let lineages = Lineages::check(lineages)?;
        let lineage_of = |key| lineages.holding(key)?.first().copied();
        let mut earliest: FxHashMap<KeyId, Option<Instant>> =
            self.heirs.iter().filter_map(|&(_, key)| Some((lineage_of(key)?, None))).collect();
        for quota in self.old {
            if let Name::Key(key) = Name::of(quota.scope, &quota.id)
                && let Some(earliest) = lineage_of(key).and_then(|first| earliest.get_mut(&first))
            {
                // Passing over a broken `since` would restart the count that is being handed on.
                let since = quota.since()?;
                *earliest = Some(earliest.map_or(since, |other| other.min(since)));
            }
        }
        for (position, key) in self.heirs {
            let inherited = lineage_of(key).and_then(|first| *earliest.get(&first)?);
            if let Some(edit) = self.edits.get_mut(position) {
                edit.since = inherited.or(edit.since);
            }
        }
        Ok(self.edits)
    }
}

fn is_removal(change: &Written) -> bool {
    matches!(change.leaf, Err(Given::Null))
}

fn merge(
    old: Option<&Written>,
    change: Option<&Written>,
    since: Option<Instant>,
) -> Result<Leaf, Error> {
    let old = old.and_then(|old| old.leaf.clone().ok()).unwrap_or_default();
    let new = change.map(Written::fields).transpose()?.cloned().unwrap_or_default();
    let pick = |new, old| if new == Given::Missing { old } else { new };
    Ok(Leaf {
        limit: pick(new.limit, old.limit),
        since: since.map_or(old.since, |since| Given::Date(since.millis() as f64)),
        reset: pick(new.reset, old.reset),
        time_zone: pick(new.time_zone, old.time_zone),
    })
}

fn no_such_quota(scope: Scope, id: &str, verb: &str) -> Error {
    Error::new(Code::NoSuchQuota, scope.path(id), format!("is missing, expected a quota to {verb}"))
}
