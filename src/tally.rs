//! Counts records in one pass, keeping none of them.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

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
    Many(Box<Overlapping>),
}

/// Tokens are summed once between neighbouring edges, however many windows hold them.
#[derive(Clone, Debug)]
struct Overlapping {
    spans: Vec<Span>,
    /// Every span's edges, in order, each with the tokens since the edge before it.
    edges: Vec<(Instant, u128)>,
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
    pub fn into_counts(mut self) -> Vec<Count> {
        for windows in self.by_owner {
            if let Windows::Many(windows) = windows {
                windows.share_out(&mut self.counts);
            }
        }
        self.counts
    }

    #[inline(always)]
    fn add_to<Turn>(
        &mut self,
        owner: OwnerId,
        record: &Record<OwnerId, Turn>,
        is_new: &mut impl FnMut(usize, &Turn) -> bool,
    ) {
        match self.by_owner.get_mut(owner.0) {
            Some(Windows::One { window, cell }) if window.contains(&record.at) => {
                add_at(&mut self.counts, *cell, &record.usage, is_new);
            }
            Some(Windows::Many(windows)) => match record.usage {
                Usage::Tokens(tokens) => windows.add(record.at, tokens),
                Usage::Unknown(_) => {
                    for cell in windows.spans.iter().filter_map(|span| span.cell_holding(record.at))
                    {
                        add_at(&mut self.counts, cell, &record.usage, is_new);
                    }
                }
            },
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
            _ => Self::Many(Box::new(Overlapping::of(spans))),
        }
    }
}

impl Overlapping {
    fn of(spans: &[&Span]) -> Self {
        let edges: BTreeSet<_> = spans.iter().flat_map(|span| &span.edges).collect();
        let edges = edges.into_iter().map(|&edge| (edge, 0)).collect();
        Self { spans: spans.iter().copied().cloned().collect(), edges }
    }

    fn add(&mut self, at: Instant, tokens: u64) {
        let next = self.edges.partition_point(|&(edge, _)| edge <= at);
        if let Some((_, sum)) = self.edges.get_mut(next) {
            *sum += u128::from(tokens);
        }
    }

    fn share_out(self, counts: &mut [Count]) {
        let mut total = 0;
        let running = self.edges.into_iter().map(|(edge, sum)| {
            total += sum;
            (edge, total)
        });
        let before: FxHashMap<_, _> = running.collect();
        for span in self.spans {
            let totals: Vec<_> = span.edges.iter().filter_map(|edge| before.get(edge)).collect();
            let windows = totals.iter().zip(totals.iter().skip(1));
            let cells = counts.get_mut(span.first_cell..).unwrap_or_default();
            for (count, (&from, &to)) in cells.iter_mut().zip(windows) {
                count.tokens = to - from;
            }
        }
    }
}

impl Span {
    fn cell_holding(&self, at: Instant) -> Option<usize> {
        let passed = self.edges.partition_point(|&edge| edge <= at);
        (1..self.edges.len()).contains(&passed).then(|| self.first_cell + passed - 1)
    }
}
