//! The records of one account or one key.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::timeline::{Timeline, Weight};
use crate::quota::count::Count;
use crate::time::instant::Instant;
use crate::usage::record::{Kind, Record};

#[derive(Debug, Default)]
pub(super) struct Series {
    /// Kept apart, so that a record without a cost takes no room for one.
    unpriced: Timeline<u64>,
    priced: Timeline<(u64, u64)>,
    /// The number keeps apart records that share an instant.
    unknown: BTreeMap<(Instant, u64), Rc<str>>,
    /// How many unknown turns were ever added, so it changes whenever their counts may have.
    pub unknown_added: u64,
    /// A number for the account that all of the records are on, if they are on one.
    pub account: Option<u64>,
}

impl Weight for u64 {
    fn count(self) -> Count {
        Count { tokens: self.into(), unpriced: 1, ..Count::default() }
    }
}

impl Weight for (u64, u64) {
    fn count(self) -> Count {
        Count { tokens: self.0.into(), cost: self.1.into(), ..Count::default() }
    }
}

/// The records and the bytes of names that a part of the ledger takes up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footprint {
    pub records: usize,
    pub text: usize,
}

impl Series {
    pub(super) fn on_account(account: Option<u64>) -> Box<Self> {
        Box::new(Self { account, ..Self::default() })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.unpriced.is_empty() && self.priced.is_empty() && self.unknown.is_empty()
    }

    pub(super) fn add(
        &mut self,
        Record { at, kind, tokens, cost, .. }: Record,
        turn: Option<&Rc<str>>,
    ) {
        match kind {
            Kind::Priced => self.priced.add(at, (tokens, cost)),
            Kind::Unpriced => self.unpriced.add(at, tokens),
            Kind::Unknown => {
                self.unknown.extend(turn.map(|turn| ((at, self.unknown_added), Rc::clone(turn))));
                self.unknown_added += 1;
            }
        }
    }

    pub(super) fn total_before(&self, end: Instant) -> Count {
        self.unpriced.total_before(end) + self.priced.total_before(end)
    }

    /// Adds each record to the sum of the first of `edges` that it comes before.
    pub(super) fn spread(&self, edges: &[Instant], sums: &mut [Count]) {
        self.unpriced.spread(Instant::END, edges, sums);
        self.priced.spread(Instant::END, edges, sums);
    }

    /// When the last record before `end` was stamped.
    pub(super) fn last_before(&self, end: Instant) -> Option<Instant> {
        let unknown = self.unknown.range(..(end, 0)).next_back().map(|(&(at, _), _)| at);
        unknown.max(self.unpriced.last_before(end)).max(self.priced.last_before(end))
    }

    pub(super) fn unknown_turns(&self, window: &Range<Instant>) -> impl Iterator<Item = &str> {
        self.unknown.range((window.start, 0)..(window.end, 0)).map(|(_, turn)| &**turn)
    }

    /// Returns what was freed.
    pub(super) fn drop_before(&mut self, end: Instant) -> Footprint {
        let records = self.unpriced.drop_before(end) + self.priced.drop_before(end);
        let mut freed = Footprint { records, text: 0 };
        while let Some(oldest) = self.unknown.first_entry().filter(|entry| entry.key().0 < end) {
            freed.records += 1;
            freed.text += oldest.remove().len();
        }
        freed
    }
}
