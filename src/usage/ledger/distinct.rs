//! Counts of distinct unknown turns.
//!
//! These cannot be summed from parts, so each is kept until its owner gains another unknown turn.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::series::Series;
use crate::quota::owner::Owner;
use crate::time::instant::Instant;

/// Enough for a month of history over a thousand quotas.
const REMEMBERED_COUNTS: usize = 1 << 15;

#[derive(Debug, Default)]
pub(super) struct DistinctTurns {
    /// An owner's `unknown_added`, and its counts as of then.
    by_owner: FxHashMap<Owner, (u64, FxHashMap<Range<Instant>, u32>)>,
    remembered: usize,
}

impl DistinctTurns {
    pub(super) fn count(
        &mut self,
        owner: &Owner,
        series: &[&Series],
        window: Range<Instant>,
    ) -> u32 {
        let added = series.iter().map(|series| series.unknown_added).sum();
        if added == 0 {
            return 0;
        }
        let current = self.by_owner.get(owner).filter(|(as_of, _)| *as_of == added);
        if let Some(count) = current.and_then(|(_, counts)| counts.get(&window)) {
            return *count;
        }
        // A set that knows its size never grows, which would read each scattered name again.
        let turns = || series.iter().flat_map(|series| series.unknown_turns(&window));
        let mut distinct = FxHashSet::with_capacity_and_hasher(turns().count(), FxBuildHasher);
        let count = turns().filter(|&turn| distinct.insert(turn)).count() as u32;

        if self.remembered == REMEMBERED_COUNTS {
            *self = Self::default();
        }
        self.remembered += 1;
        let (as_of, counts) = self.by_owner.entry(owner.clone()).or_default();
        if std::mem::replace(as_of, added) != added {
            counts.clear();
        }
        counts.insert(window, count);
        count
    }
}
