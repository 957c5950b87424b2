//! Totals over every account, for the budgets that have no owner.
//!
//! A third copy of each record would add half to a ledger's size. Questions ask about the same few
//! edges all day, so the total before each is summed once, and then kept up to date.

use std::rc::Rc;

use super::series::Series;
use crate::quota::count::Count;
use crate::time::instant::Instant;
use crate::usage::record::Record;

/// Each of them costs every appended record a step.
const MOST_EDGES: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Everyone {
    totals: Vec<(Instant, Count)>,
    /// Only the unknown turns, which cannot be summed.
    pub turns: Series,
}

impl Everyone {
    pub fn add(&mut self, record: Record, turn: Option<&Rc<str>>) {
        if turn.is_some() {
            self.turns.add(record, turn);
        }
        for (_, total) in self.totals.iter_mut().filter(|(edge, _)| { record.at } < *edge) {
            *total = *total + record.count();
        }
    }

    pub fn total_before(&mut self, edge: Instant, sum: impl FnOnce() -> Count) -> Count {
        if let Some(&(_, total)) = self.totals.iter().find(|(known, _)| *known == edge) {
            return total;
        }
        if self.totals.len() == MOST_EDGES {
            self.totals.clear();
        }
        self.totals.push_mut((edge, sum())).1
    }

    pub fn drop_before(&mut self, end: Instant) {
        self.totals.clear();
        self.turns.drop_before(end);
    }
}
