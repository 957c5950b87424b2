//! Counts records in one pass, keeping none of them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::quota::question::{Count, Question, Span};
use crate::quota::quotas::{OwnerId, Quotas};
use crate::time::instant::Instant;
use crate::usage::record::{Record, Usage};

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
    One(Single),
    Many(Box<Overlapping>),
}

/// Whether a record is inside is often a toss-up, so it picks a sum by index and not by a branch.
#[derive(Clone, Debug, Default)]
struct Single {
    from: i64,
    /// Zero for an owner that is not asked about.
    length: u64,
    cell: usize,
    /// The tokens outside, and those inside.
    sums: [u128; 2],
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
        Record { at, account, key, usage }: Record<OwnerId, Turn, OwnerId>,
        mut is_new: impl FnMut(usize, &Turn) -> bool,
    ) {
        if at < self.earliest {
            return;
        }
        match usage {
            Usage::Tokens(tokens) => {
                self.add_tokens(account, at, tokens);
                self.add_tokens(key, at, tokens);
            }
            Usage::Unknown(turn) => self.add_turn([account, key], at, |cell| is_new(cell, &turn)),
        }
    }

    /// One count for each of the question's windows.
    pub fn into_counts(mut self) -> Vec<Count> {
        for windows in self.by_owner {
            match windows {
                Windows::One(Single { cell, sums: [_, inside], .. }) => {
                    self.counts.get_mut(cell).into_iter().for_each(|count| count.tokens += inside);
                }
                Windows::Many(windows) => windows.share_out(&mut self.counts),
            }
        }
        self.counts
    }

    #[inline(always)]
    fn add_tokens(&mut self, owner: Option<OwnerId>, at: Instant, tokens: u64) {
        match owner.and_then(|owner| self.by_owner.get_mut(owner.0)) {
            Some(Windows::One(window)) => window.add(at, tokens),
            Some(Windows::Many(windows)) => windows.add(at, tokens),
            None => {}
        }
    }

    #[inline(never)]
    fn add_turn(
        &mut self,
        owners: [Option<OwnerId>; 2],
        at: Instant,
        mut is_new: impl FnMut(usize) -> bool,
    ) {
        let mut count_in = |cell| {
            if let Some(Count { unknown_turns, .. }) = self.counts.get_mut(cell) {
                *unknown_turns += u32::from(is_new(cell));
            }
        };
        for windows in owners.into_iter().filter_map(|owner| self.by_owner.get(owner?.0)) {
            match windows {
                Windows::One(window) if window.holds(at) => count_in(window.cell),
                Windows::One(_) => {}
                Windows::Many(windows) => {
                    let cells = windows.spans.iter().filter_map(|span| span.cell_holding(at));
                    cells.for_each(&mut count_in);
                }
            }
        }
    }
}

impl Windows {
    fn of(spans: &[&Span]) -> Self {
        match (spans, spans.first().map(|span| span.edges.as_slice())) {
            ([], _) => Self::One(Single::default()),
            ([span], Some(&[Instant(from), Instant(to)])) => Self::One(Single {
                from,
                length: to.abs_diff(from),
                cell: span.first_cell,
                sums: [0; 2],
            }),
            _ => Self::Many(Box::new(Overlapping::of(spans))),
        }
    }
}

impl Single {
    #[inline(always)]
    fn holds(&self, at: Instant) -> bool {
        // An earlier instant wraps round to more than any length.
        (at.0.wrapping_sub(self.from) as u64) < self.length
    }

    #[inline(always)]
    fn add(&mut self, at: Instant, tokens: u64) {
        let is_inside = self.holds(at);
        if let Some(sum) = self.sums.get_mut(usize::from(is_inside)) {
            // It would take 2^73 records to wrap.
            *sum = sum.wrapping_add(tokens.into());
        }
    }
}

impl Overlapping {
    #[inline(never)]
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

    #[inline(never)]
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
