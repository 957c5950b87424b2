//! Counts records in one pass, keeping none of them.

use std::borrow::Borrow;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::input::error::Error;
use crate::input::limits;
use crate::quota::count::Count;
use crate::quota::owner::OwnerId;
use crate::quota::question::{Question, Records, Span};
use crate::time::instant::Instant;
use crate::usage::raw_record::RawRecord;
use crate::usage::record::{Checker, Kind, Record};

/// The running counts for one question.
pub(crate) struct Tally<'a> {
    question: &'a Question<'a>,
    by_owner: Vec<Stretches<'a>>,
    /// No span starts before this, so most of a long history is passed over in one comparison.
    earliest: Instant,
    counts: Vec<Count>,
}

/// Records are summed once between neighbouring edges, however many of an owner's spans hold them.
#[derive(Clone, Default)]
struct Stretches<'a> {
    spans: Vec<&'a Span<'a>>,
    /// Every span's edges, in order. The end of time is left out, since it would only slow the search.
    edges: Vec<Instant>,
    /// What came before each edge and after the one before it, and then all the rest.
    sums: Vec<Count>,
}

impl<'a> Tally<'a> {
    pub fn new(question: &'a Question<'a>) -> Self {
        let mut by_owner = vec![Stretches::default(); question.owners.all.len()];
        for span in &question.spans {
            by_owner.get_mut(span.owner.0).into_iter().for_each(|owner| owner.spans.push(span));
        }
        for Stretches { spans, edges, sums } in
            by_owner.iter_mut().filter(|it| !it.spans.is_empty())
        {
            let all: BinaryHeap<_> = spans
                .iter()
                .flat_map(|span| &span.edges)
                .copied()
                .filter(|&edge| edge != Instant::END)
                .collect();
            *edges = all.into_sorted_vec();
            *sums = vec![Count::default(); edges.len() + 1];
        }
        let starts = question.spans.iter().filter_map(|span| span.edges.first().copied());
        let earliest = starts.min().unwrap_or(Instant::END);
        Self { question, by_owner, earliest, counts: vec![Count::default(); question.cells] }
    }

    /// `is_new` says whether a cell meets the record's unknown turn for the first time. The caller
    /// keeps that set, since it alone grows with the records.
    #[inline(always)]
    pub fn add(
        &mut self,
        record: Record,
        account: Option<OwnerId>,
        mut is_new: impl FnMut(usize) -> bool,
    ) {
        let (Record { at, key, kind, .. }, owners) = (record, self.question.owners);
        if at < self.earliest {
            return;
        }
        let (key, everyone) = (key.and_then(|key| owners.of_key(key)), owners.everyone);
        if kind == Kind::Unknown {
            return self.add_turn([account, key, everyone], at, &mut is_new);
        }
        self.add_count(account, at, record.count());
        self.add_count(key, at, record.count());
        self.add_count(everyone, at, record.count());
    }

    /// One count for each of the question's cells.
    pub fn into_counts(mut self) -> Vec<Count> {
        for Stretches { spans, edges, mut sums } in self.by_owner {
            sums.iter_mut().fold(Count::default(), |before, sum| {
                *sum = *sum + before;
                *sum
            });
            let total_before = |edge| {
                sums.get(edges.partition_point(|&other| other < edge)).copied().unwrap_or_default()
            };
            for span in spans {
                let cells = self.counts.iter_mut().skip(span.first_cell);
                for (count, &[from, to]) in cells.zip(span.edges.array_windows()) {
                    *count = *count + (total_before(to) - total_before(from));
                }
            }
        }
        self.counts
    }

    #[inline(always)]
    fn add_count(&mut self, owner: Option<OwnerId>, at: Instant, count: Count) {
        if let Some(Stretches { edges, sums, .. }) =
            owner.and_then(|id| self.by_owner.get_mut(id.0))
            && let Some(sum) = sums.get_mut(edges.partition_point(|&edge| edge <= at))
        {
            *sum = *sum + count;
        }
    }

    #[inline(never)]
    fn add_turn(
        &mut self,
        owners: [Option<OwnerId>; 3],
        at: Instant,
        is_new: &mut dyn FnMut(usize) -> bool,
    ) {
        let owners = owners.into_iter().filter_map(|id| self.by_owner.get(id?.0));
        for span in owners.flat_map(|owner| &owner.spans) {
            let passed = span.edges.partition_point(|&edge| edge <= at);
            if (1..span.edges.len()).contains(&passed)
                && let cell = span.first_cell + passed - 1
                && let Some(count) = self.counts.get_mut(cell)
            {
                count.unknown_turns += u32::from(is_new(cell));
            }
        }
    }
}

/// Any list of records. Each is checked, whether or not it counts.
impl<'r, List> Records for List
where
    List: IntoIterator<Item: Borrow<RawRecord<'r>>, IntoIter: ExactSizeIterator>,
{
    type Error = Error;

    fn count(self, question: &Question<'_>) -> Result<Vec<Count>, Error> {
        let records = self.into_iter();
        limits::check_records(records.len())?;
        let (mut tally, mut checker) = (Tally::new(question), Checker::default());
        let mut seen = FxHashSet::default();
        for (index, raw) in records.enumerate() {
            let raw = raw.borrow();
            let (record, name) = (raw.check(index, &mut checker)?, raw.account.text());
            name.map_or(Ok(()), |name| question.check_spelling(name, record.at))?;
            let account = name.and_then(|name| question.owners.of_account(name));
            tally.add(record, account, |cell| seen.insert((cell, raw.turn_name())));
        }
        Ok(tally.into_counts())
    }
}
