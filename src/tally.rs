//! Counts records in one pass, keeping none of them.

use crate::instant::Instant;
use crate::question::{Count, Question, Span};
use crate::quotas::{OwnerId, Quotas};
use crate::record::{Record, Usage};

/// The running counts for one [`Question`].
#[derive(Debug, Default)]
pub struct Tally {
    spans_by_owner: Vec<Vec<Span>>,
    /// No window starts before this, so most of a long history is passed over in one comparison.
    earliest: Option<Instant>,
    counts: Vec<Count>,
}

impl Tally {
    /// Starts every count at zero.
    pub fn new(quotas: &Quotas, question: &Question) -> Self {
        let mut spans_by_owner = vec![Vec::new(); quotas.owner_count()];
        for span in &question.spans {
            if let Some(spans) = spans_by_owner.get_mut(span.owner.0) {
                spans.push(span.clone());
            }
        }
        Self {
            spans_by_owner,
            earliest: question.spans.iter().filter_map(|span| span.edges.first().copied()).min(),
            counts: vec![Count::default(); question.cells],
        }
    }

    /// Adds a record to every window that holds it.
    ///
    /// `is_new` says whether a cell meets an unknown turn for the first time. The caller keeps
    /// that set, since it alone grows with the records.
    #[inline]
    pub fn add<Turn>(
        &mut self,
        quotas: &Quotas,
        record: &Record<OwnerId, Turn>,
        mut is_new: impl FnMut(usize, &Turn) -> bool,
    ) {
        if self.earliest.is_none_or(|earliest| record.at < earliest) {
            return;
        }
        if let Some(owner) = record.account {
            self.add_to(owner, record, &mut is_new);
        }
        if let Some(owner) = record.key.and_then(|key| quotas.key_owner(key)) {
            self.add_to(owner, record, &mut is_new);
        }
    }

    /// One count for each of the question's windows.
    pub fn into_counts(self) -> Vec<Count> {
        self.counts
    }

    #[inline(always)]
    fn add_to<Turn>(
        &mut self,
        owner: OwnerId,
        record: &Record<OwnerId, Turn>,
        is_new: &mut impl FnMut(usize, &Turn) -> bool,
    ) {
        for span in self.spans_by_owner.get(owner.0).into_iter().flatten() {
            let Some(cell) = span.cell_holding(record.at) else { continue };
            let Some(count) = self.counts.get_mut(cell) else { continue };
            match &record.usage {
                // It would take 2^73 records to wrap.
                Usage::Tokens(tokens) => {
                    count.tokens = count.tokens.wrapping_add(u128::from(*tokens));
                }
                Usage::Unknown(turn) => count.unknown_turns += u32::from(is_new(cell, turn)),
            }
        }
    }
}

impl Span {
    #[inline]
    fn cell_holding(&self, at: Instant) -> Option<usize> {
        if let [from, to] = *self.edges.as_slice() {
            return (from..to).contains(&at).then_some(self.first_cell);
        }
        let passed = self.edges.partition_point(|&edge| edge <= at);
        (1..self.edges.len()).contains(&passed).then(|| self.first_cell + passed - 1)
    }
}
