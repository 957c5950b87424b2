//! The records of one account or one key.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::timeline::Timeline;
use crate::time::instant::Instant;

#[derive(Debug, Default)]
pub(super) struct Series {
    tokens: Timeline,
    /// The number keeps apart records that share an instant.
    unknown: BTreeMap<(Instant, u64), Rc<str>>,
    /// How many unknown turns were ever added, so it changes whenever their counts may have.
    pub unknown_added: u64,
}

/// The records and the bytes of names that a part of the ledger takes up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footprint {
    pub records: usize,
    pub text: usize,
}

impl Series {
    pub(super) fn is_empty(&self) -> bool {
        self.tokens.is_empty() && self.unknown.is_empty()
    }

    pub(super) fn add(&mut self, at: Instant, tokens: Option<u64>, turn: Option<&Rc<str>>) {
        if let Some(tokens) = tokens {
            self.tokens.add(at, tokens);
        }
        if let Some(turn) = turn {
            self.unknown.insert((at, self.unknown_added), Rc::clone(turn));
            self.unknown_added += 1;
        }
    }

    pub(super) fn tokens_before(&self, end: Instant) -> u128 {
        self.tokens.total_before(end)
    }

    pub(super) fn unknown_turns(&self, window: &Range<Instant>) -> impl Iterator<Item = &str> {
        self.unknown.range((window.start, 0)..(window.end, 0)).map(|(_, turn)| &**turn)
    }

    /// Returns what was freed.
    pub(super) fn drop_before(&mut self, end: Instant) -> Footprint {
        let mut freed = Footprint { records: self.tokens.drop_before(end), text: 0 };
        while let Some(oldest) = self.unknown.first_entry().filter(|entry| entry.key().0 < end) {
            freed.records += 1;
            freed.text += oldest.remove().len();
        }
        freed
    }
}
