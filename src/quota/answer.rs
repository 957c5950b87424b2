//! What the counts mean: entries and histories.

use std::ptr;

use rustc_hash::FxHashMap;

use crate::input::error::{Code, Error};
use crate::input::text::Grouped;
use crate::quota::count::Count;
use crate::quota::leaf::Quota;
use crate::quota::owner::{Owner, OwnerId};
use crate::quota::question::{Question, Topic};
use crate::quota::threshold::quiet_up_to;
use crate::quota::unit::Unit;
use crate::time::instant::Instant;
use crate::time::window::{Period, Window};

/// How near a count is to its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Past no threshold.
    Fine,
    /// Past a threshold, and under the limit.
    Warning,
    /// At or over the limit.
    Spent,
}

/// Where one quota stands in the window that holds `now`. Amounts are in the quota's unit.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// The quota.
    pub quota: &'a Quota,
    /// Its position among those that were checked.
    pub position: usize,
    /// What it has counted.
    pub count: u128,
    /// Distinct unknown turns. If there are any, the count is a floor.
    pub unknown_turns: u32,
    /// This window's top-up.
    pub extra: u128,
    /// What is left of the limit and the top-up, never below zero.
    pub remaining: u128,
    /// How near they are.
    pub state: State,
    /// The highest of its thresholds that the count is past.
    pub passed: Option<u8>,
    /// Whether it is on a key that is in no lineage.
    pub orphan: bool,
    /// The window that holds `now`.
    pub window: Window,
    /// The start of the day that holds `now`.
    pub day_start: Instant,
    pub(super) now: Instant,
    /// Another spent quota, which refuses the same launches after this one has reset.
    pub(super) blocker: Option<Blocker<'a>>,
    /// Whether a spent quota of some other owner refuses the same launches.
    pub(super) has_company: bool,
}

/// A spent quota, and when it lets launches through again: never, for a limit of zero.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blocker<'a> {
    pub quota: &'a Quota,
    pub until: Instant,
}

/// One day of a history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Day {
    /// From its reset up to the next.
    pub window: Window,
    /// What `count` is in.
    pub unit: Unit,
    /// What it holds.
    pub count: u128,
    /// Distinct unknown turns, and for dollars the records that have no cost.
    pub unknown_turns: u32,
    /// Whether the quota is by the day, and the day came to its limit as that is now.
    pub spent: bool,
}

impl<'a> Entry<'a> {
    fn as_blocker(&self) -> Option<Blocker<'a>> {
        let until = if self.quota.limit == 0 { Instant::END } else { self.window.resets_at };
        (self.state == State::Spent && !self.orphan).then_some(Blocker { quota: self.quota, until })
    }

    /// Notes another spent quota that refuses the launches which this one applies to.
    fn note(&mut self, other: Blocker<'a>, is_same_owner: bool) {
        if !ptr::eq(other.quota, self.quota) {
            self.has_company |= !is_same_owner;
            if other.until > self.blocker.map_or(self.window.resets_at, |known| known.until) {
                self.blocker = Some(other);
            }
        }
    }
}

impl<'a> Question<'a> {
    pub(crate) fn entries(&self, counts: &[Count]) -> Result<Vec<Entry<'a>>, Error> {
        let mut entries = Vec::with_capacity(self.topics.len());
        // The last to reset of each owner's spent quotas, where `None` is everyone.
        let mut blockers = FxHashMap::<Option<OwnerId>, Blocker<'a>>::default();
        let group =
            |topic: &Topic<'_>| (topic.quota.owner != Owner::Everyone).then_some(topic.owner);
        for topic in &self.topics {
            let entry = self.entry(topic, *counts.get(topic.first_cell).ok_or_else(uncounted)?)?;
            if let Some(blocker) = entry.as_blocker() {
                let known = blockers.entry(group(topic)).or_insert(blocker);
                *known = if blocker.until > known.until { blocker } else { *known };
            }
            entries.push(entry);
        }
        for (entry, own) in entries.iter_mut().zip(self.topics.iter().map(group)) {
            // One launch has at most three owners, and all of their quotas refuse it.
            if self.has_subject && entry.state == State::Spent {
                blockers.iter().for_each(|(owner, &other)| entry.note(other, *owner == own));
            }
            for owner in [own, None] {
                blockers.get(&owner).into_iter().for_each(|&other| entry.note(other, owner == own));
            }
        }
        Ok(entries)
    }

    /// The days of each quota, oldest first.
    pub(crate) fn days(&self, counts: &[Count]) -> Vec<Vec<Day>> {
        let days_of = |&Topic { quota, ref edges, first_cell, .. }: &Topic<'_>| {
            let counted = edges.array_windows().zip(counts.iter().skip(first_cell));
            let days = counted.map(|(&[start, resets_at], counted)| {
                let (count, unpriced) = in_unit(counted, quota.unit);
                Day {
                    window: Window { start, resets_at },
                    unit: quota.unit,
                    count,
                    unknown_turns: counted.unknown_turns + unpriced,
                    spent: quota.schedule.period() == Period::Day && count >= quota.limit,
                }
            });
            days.collect()
        };
        self.topics.iter().map(days_of).collect()
    }

    fn entry(&self, topic: &Topic<'a>, counted: Count) -> Result<Entry<'a>, Error> {
        let (quota, now) = (topic.quota, self.terms.now);
        let (count, unpriced) = in_unit(&counted, quota.unit);
        if unpriced > 0 {
            return Err(no_cost(quota, unpriced));
        }
        let window = quota.schedule.window_holding(now)?;
        let extra = quota.extra(window, now);
        let most = quota.limit + extra;
        let thresholds = quota.thresholds.iter().copied();
        let passed = thresholds.filter(|&percent| count > quiet_up_to(most, percent)).max();
        Ok(Entry {
            quota,
            position: topic.position,
            count,
            unknown_turns: counted.unknown_turns,
            extra,
            remaining: most.saturating_sub(count),
            state: match passed {
                _ if count >= most => State::Spent,
                Some(_) => State::Warning,
                None => State::Fine,
            },
            passed,
            orphan: self.owners.is_orphan(topic.owner),
            window,
            day_start: quota.schedule.day_holding(now)?.start,
            now,
            blocker: None,
            has_company: false,
        })
    }
}

/// The amount, and how many records it leaves out.
fn in_unit(count: &Count, unit: Unit) -> (u128, u32) {
    match unit {
        Unit::Tokens => (count.tokens, 0),
        Unit::Usd => (count.cost, count.unpriced),
    }
}

#[cold]
fn no_cost(quota: &Quota, records: u32) -> Error {
    let problem = format!(
        "counts dollars, and {} of its records {} tokens and no valid cost. Give each record its \
         cost in dollars. Resetting the budget mends this, as it then counts only later records",
        Grouped(records.into()),
        if records == 1 { "has" } else { "have" },
    );
    Error::new(Code::NoCost, quota.path(), problem)
}

pub(crate) fn uncounted() -> Error {
    Error::new(Code::BadRecords, "records", "gave too few counts")
}
