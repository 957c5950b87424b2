//! What the counts mean: entries, refusals and histories.

use crate::quota::leaf::Quota;
use crate::quota::question::{Asked, Count, Question};
use crate::quota::quotas::Quotas;
use crate::quota::wording;
use crate::time::window::Window;

/// Where one quota stands today.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The quota's position in the document, accounts first.
    pub quota: usize,
    /// What it has counted.
    pub count: Count,
    /// Tokens left, never below zero.
    pub remaining: u64,
    /// Whether the count is at or over the limit.
    pub spent: bool,
    /// Whether this is a key quota whose id is in no lineage.
    pub orphan: bool,
    /// The day that holds `now`.
    pub day: Window,
    /// A sentence when past 80% and not yet spent.
    pub advisory: Option<String>,
}

/// A spent quota, and why it stops a launch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The spent quota.
    pub entry: Entry,
    /// A sentence for a person.
    pub message: String,
}

/// One day of a history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DayCount {
    /// The day.
    pub day: Window,
    /// What it holds.
    pub count: Count,
}

/// The largest count that is not past 80% of `limit`: 400 of 500.
pub(crate) fn quiet_up_to(limit: u64) -> u64 {
    limit * 4 / 5
}

impl Question {
    /// An entry for each quota that was asked about.
    pub fn entries(&self, quotas: &Quotas, counts: &[Count]) -> Vec<Entry> {
        let entries = self.standings(quotas, counts).map(|(quota, entry)| {
            let is_near = !entry.spent && entry.count.tokens > quiet_up_to(quota.limit).into();
            Entry { advisory: is_near.then(|| wording::advisory(quota, &entry)), ..entry }
        });
        entries.collect()
    }

    /// The first spent quota among those asked about.
    pub fn refusal(&self, quotas: &Quotas, counts: &[Count]) -> Option<Refusal> {
        let (quota, entry) = self.standings(quotas, counts).find(|(_, entry)| entry.spent)?;
        Some(Refusal { message: wording::refusal(quota, &entry), entry })
    }

    /// The days of each quota, oldest first.
    pub fn days(&self, counts: &[Count]) -> Vec<Vec<DayCount>> {
        self.asked.iter().map(|asked| asked.days(counts).collect()).collect()
    }

    fn standings<'a>(
        &self,
        quotas: &'a Quotas,
        counts: &[Count],
    ) -> impl Iterator<Item = (&'a Quota, Entry)> {
        self.asked.iter().filter_map(move |asked| {
            let (quota, owner) = quotas.get(asked.quota)?;
            let DayCount { day, count } = asked.days(counts).next()?;
            let remaining = u128::from(quota.limit).saturating_sub(count.tokens) as u64;
            let entry = Entry {
                quota: asked.quota,
                count,
                remaining,
                spent: remaining == 0,
                orphan: quotas.is_orphan(*owner),
                day,
                advisory: None,
            };
            Some((quota, entry))
        })
    }
}

impl Asked {
    fn days(&self, counts: &[Count]) -> impl Iterator<Item = DayCount> {
        let days = self.resets.iter().zip(self.resets.iter().skip(1));
        days.zip(counts.iter().skip(self.first_cell)).map(|((&start, &resets_at), &count)| {
            DayCount { day: Window { start, resets_at }, count }
        })
    }
}
