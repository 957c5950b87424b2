//! What the counts mean: entries and histories.

use crate::input::error::{Code, Error};
use crate::quota::leaf::Quota;
use crate::quota::question::{Count, Question, Topic};
use crate::quota::threshold::{DEFAULT_THRESHOLD, quiet_up_to};
use crate::time::window::Window;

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

/// Where one quota stands in the window that holds `now`.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// The quota.
    pub quota: &'a Quota,
    /// Its position among those that were checked.
    pub position: usize,
    /// What it has counted.
    pub count: u128,
    /// Distinct unknown turns. If there are any, the count is a floor.
    pub unknown_turns: u32,
    /// What is left, never below zero.
    pub remaining: u128,
    /// How near the limit that is.
    pub state: State,
    /// Whether it is on a key that is in no lineage.
    pub orphan: bool,
    /// The window that holds `now`.
    pub window: Window,
}

/// One day of a history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Day {
    /// From its reset up to the next.
    pub window: Window,
    /// What it holds.
    pub count: u128,
    /// Distinct unknown turns.
    pub unknown_turns: u32,
    /// Whether it came to the limit as that is now.
    pub spent: bool,
}

impl Quota {
    fn state_at(&self, count: u128) -> State {
        match count {
            _ if count >= self.limit => State::Spent,
            _ if count > quiet_up_to(self.limit, DEFAULT_THRESHOLD) => State::Warning,
            _ => State::Fine,
        }
    }
}

impl<'a> Question<'a> {
    pub(crate) fn entries(&self, counts: &[Count]) -> Result<Vec<Entry<'a>>, Error> {
        let entry = |&Topic { position, quota, owner, first_cell, .. }: &Topic<'a>| {
            let Count { tokens: count, unknown_turns } =
                *counts.get(first_cell).ok_or_else(uncounted)?;
            Ok(Entry {
                quota,
                position,
                count,
                unknown_turns,
                remaining: quota.limit.saturating_sub(count),
                state: quota.state_at(count),
                orphan: self.owners.is_orphan(owner),
                window: quota.schedule.window_holding(self.terms.now)?,
            })
        };
        self.topics.iter().map(entry).collect()
    }

    /// The days of each quota, oldest first.
    pub(crate) fn days(&self, counts: &[Count]) -> Vec<Vec<Day>> {
        let days_of = |&Topic { quota, ref edges, first_cell, .. }: &Topic<'_>| {
            let counted = edges.array_windows().zip(counts.iter().skip(first_cell));
            let days =
                counted.map(|(&[start, resets_at], &Count { tokens: count, unknown_turns })| {
                    let spent = quota.state_at(count) == State::Spent;
                    Day { window: Window { start, resets_at }, count, unknown_turns, spent }
                });
            days.collect()
        };
        self.topics.iter().map(days_of).collect()
    }
}

fn uncounted() -> Error {
    Error::new(Code::BadRecords, "records", "gave too few counts")
}
