//! Totals over every account, for the budgets that have no owner.
//!
//! A third copy of each record would add half to a ledger's size. Questions ask about the same few
//! edges all day, so the total before each is summed once, and then kept up to date.

use std::collections::BinaryHeap;
use std::rc::Rc;

use super::series::Series;
use crate::quota::count::Count;
use crate::time::instant::Instant;
use crate::usage::record::Record;

/// The most totals that one record updates, and that are kept beside those of a new question.
const MOST_EDGES: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Everyone {
    /// What came before each edge, in the order of the edges.
    totals: Vec<(Instant, Count)>,
    /// Only the unknown turns, which cannot be summed.
    pub turns: Series,
}

impl Everyone {
    pub fn add(&mut self, record: Record, turn: Option<&Rc<str>>) {
        if turn.is_some() {
            self.turns.add(record, turn);
        }
        let passed = self.passed(record.at);
        if self.totals.len() - passed > MOST_EDGES {
            self.totals.clear();
        }
        for (_, total) in self.totals.iter_mut().skip(passed) {
            *total = *total + record.count();
        }
    }

    /// Sums what came before each of `edges` that is new, in one pass over the accounts.
    pub fn sum_up<'a>(
        &mut self,
        mut edges: Vec<Instant>,
        accounts: impl Iterator<Item = &'a Series>,
    ) {
        if edges.iter().all(|&edge| self.total_before(edge).is_some()) {
            return;
        }
        if self.totals.len() > MOST_EDGES {
            self.totals.clear();
        }
        edges.retain(|&edge| self.total_before(edge).is_none());
        let mut new = BinaryHeap::from(edges).into_sorted_vec();
        new.dedup();
        let mut sums = vec![Count::default(); new.len()];
        accounts.for_each(|series| series.spread(&new, &mut sums));
        let mut total = Count::default();
        for (&edge, &sum) in new.iter().zip(&sums) {
            total = total + sum;
            self.totals.insert(self.passed(edge), (edge, total));
        }
    }

    /// `None` for an edge that was not in the last `sum_up`.
    pub fn total_before(&self, edge: Instant) -> Option<Count> {
        let &(known, total) = self.totals.get(self.passed(edge).checked_sub(1)?)?;
        (known == edge).then_some(total)
    }

    pub fn drop_before(&mut self, end: Instant) {
        self.totals.clear();
        self.turns.drop_before(end);
    }

    /// How many of the edges are at or before an instant.
    fn passed(&self, at: Instant) -> usize {
        self.totals.partition_point(|&(edge, _)| edge <= at)
    }
}
