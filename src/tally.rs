//! Counts records in one pass, keeping none of them.

use std::ops::Range;

use crate::instant::Instant;
use crate::question::{Count, Question, Span};
use crate::quotas::{OwnerId, Quotas};
use crate::record::{Record, Usage};

/// The running counts for one [`Question`].
#[derive(Debug)]
pub struct Tally {
    by_owner: Vec<Windows>,
    /// No window starts before this, so most of a long history is passed over in one comparison.
    earliest: Instant,
    counts: Vec<Count>,
}

/// One owner's windows. The usual case, a single one, is spelled out so that it costs no search.
#[derive(Clone, Debug)]
enum Windows {
    None,
    One { window: Range<Instant>, cell: usize },
    Many(Vec<Span>),
}

impl Default for Tally {
    fn default() -> Self {
        Self::new(&Quotas::default(), &Question::default())
    }
}

impl Tally {
    /// Starts every count at zero.
    pub fn new(quotas: &Quotas, question: &Question) -> Self {
        let mut spans_by_owner = vec![Vec::new(); quotas.owner_count()];
        for span in &question.spans {
            if let Some(spans) = spans_by_owner.get_mut(span.owner.0) {
                spans.push(span);
            }
        }
        let starts = question.spans.iter().filter_map(|span| span.edges.first().copied());
        Self {
            by_owner: spans_by_owner.iter().map(|spans| Windows::of(spans)).collect(),
            earliest: starts.min().unwrap_or(Instant::END),
            counts: vec![Count::default(); question.cells],
        }
    }

    /// Adds a record to every window that holds it.
    ///
    /// `is_new` says whether a cell meets an unknown turn for the first time. The caller keeps
    /// that set, since it alone grows with the records.
    #[inline(always)]
    pub fn add<Turn>(
        &mut self,
        quotas: &Quotas,
        record: &Record<OwnerId, Turn>,
        mut is_new: impl FnMut(usize, &Turn) -> bool,
    ) {
        if record.at < self.earliest {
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
        match self.by_owner.get(owner.0) {
            Some(Windows::One { window, cell }) if window.contains(&record.at) => {
                add_at(&mut self.counts, *cell, &record.usage, is_new);
            }
            Some(Windows::Many(spans)) => {
                for cell in spans.iter().filter_map(|span| span.cell_holding(record.at)) {
                    add_at(&mut self.counts, cell, &record.usage, is_new);
                }
            }
            _ => {}
        }
    }
}

#[inline(always)]
fn add_at<Turn>(
    counts: &mut [Count],
    cell: usize,
    usage: &Usage<Turn>,
    is_new: &mut impl FnMut(usize, &Turn) -> bool,
) {
    let Some(count) = counts.get_mut(cell) else { return };
    match usage {
        // It would take 2^73 records to wrap.
        Usage::Tokens(tokens) => count.tokens = count.tokens.wrapping_add(u128::from(*tokens)),
        Usage::Unknown(turn) => count.unknown_turns += u32::from(is_new(cell, turn)),
    }
}

impl Windows {
    fn of(spans: &[&Span]) -> Self {
        match (spans, spans.first().map(|span| span.edges.as_slice())) {
            ([], _) => Self::None,
            ([span], Some(&[from, to])) => Self::One { window: from..to, cell: span.first_cell },
            _ => Self::Many(spans.iter().copied().cloned().collect()),
        }
    }
}

impl Span {
    fn cell_holding(&self, at: Instant) -> Option<usize> {
        let passed = self.edges.partition_point(|&edge| edge <= at);
        (1..self.edges.len()).contains(&passed).then(|| self.first_cell + passed - 1)
    }
}
