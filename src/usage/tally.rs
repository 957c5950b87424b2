//! Counts records in one pass, keeping none of them.

use std::borrow::Borrow;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use crate::input::error::Error;
use crate::input::limits;
use crate::quota::count::Count;
use crate::quota::key::KeyId;
use crate::quota::owner::OwnerId;
use crate::quota::question::{Question, Records, Span};
use crate::time::instant::Instant;
use crate::usage::raw_record::RawRecord;
use crate::usage::record::{Checker, Kind, Record};

/// The running counts for one question.
///
/// Records are summed once between neighbouring edges, however many of an owner's spans hold them.
pub(crate) struct Tally<'a> {
    question: &'a Question<'a>,
    /// Each owner's first stretch, and then the end of the last owner's.
    firsts: Vec<usize>,
    stretches: Vec<Stretch>,
    /// No span starts before this, so most of a long history is passed over in one comparison.
    earliest: Instant,
    counts_cost: bool,
    /// A few keys make up most records, and each has one place here.
    recent_keys: [(Option<KeyId>, Option<OwnerId>); 64],
    /// By owner, once an unknown turn needs them.
    spans: Vec<Vec<&'a Span<'a>>>,
    counts: Vec<Count>,
}

/// One owner's records from the stretch before it up to `end`. Each owner's last never ends.
#[derive(Clone, Copy)]
struct Stretch {
    end: Instant,
    sum: Count,
}

impl<'a> Tally<'a> {
    pub fn new(question: &'a Question<'a>) -> Self {
        let owners = question.owners.all.len();
        let mut ends = BinaryHeap::with_capacity(owners + question.cells + question.spans.len());
        ends.extend((0..owners).map(|owner| (owner, Instant::END)));
        for span in &question.spans {
            let edges = span.edges.iter().filter(|&&edge| edge != Instant::END);
            ends.extend(edges.map(|&edge| (span.owner.0, edge)));
        }
        let ends = ends.into_sorted_vec();
        let firsts = (0..=owners).map(|owner| ends.partition_point(|&(other, _)| other < owner));
        let starts = question.spans.iter().map(|span| span.range().start);
        Self {
            question,
            firsts: firsts.collect(),
            stretches: ends
                .iter()
                .map(|&(_, end)| Stretch { end, sum: Count::default() })
                .collect(),
            earliest: starts.min().unwrap_or(Instant::END),
            counts_cost: question.counts_cost(),
            recent_keys: [(None, None); _],
            spans: Vec::new(),
            counts: vec![Count::default(); question.cells],
        }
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
        let Record { at, key, kind, .. } = record;
        if at < self.earliest {
            return;
        }
        let (key, everyone) = (self.owner_of(key), self.question.owners.everyone);
        if kind == Kind::Unknown {
            return self.add_turn([account, key, everyone], at, &mut is_new);
        }
        self.add_count(account, at, record.count());
        self.add_count(key, at, record.count());
        self.add_count(everyone, at, record.count());
    }

    /// One count for each of the question's cells.
    pub fn into_counts(mut self) -> Vec<Count> {
        // Only differences are taken, so the running total may go on from owner to owner.
        self.stretches.iter_mut().fold(Count::default(), |before, Stretch { sum, .. }| {
            *sum = *sum + before;
            *sum
        });
        for span in &self.question.spans {
            let own = of_owner(&self.firsts, &mut self.stretches, span.owner);
            let total_before =
                |edge| own.get(own.partition_point(|it| it.end < edge)).map_or_default(|it| it.sum);
            let cells = self.counts.iter_mut().skip(span.first_cell);
            for (count, &[from, to]) in cells.zip(span.edges.array_windows()) {
                *count = *count + (total_before(to) - total_before(from));
            }
        }
        self.counts
    }

    #[inline(always)]
    fn owner_of(&mut self, key: Option<KeyId>) -> Option<OwnerId> {
        let place = key?.bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58;
        let (recent, owner) = self.recent_keys.get_mut(place as usize)?;
        if *recent != key {
            (*recent, *owner) = (key, self.question.owners.of_key(key?));
        }
        *owner
    }

    #[inline(always)]
    fn add_count(&mut self, owner: Option<OwnerId>, at: Instant, count: Count) {
        let Some(owner) = owner else { return };
        let own = of_owner(&self.firsts, &mut self.stretches, owner);
        // With one edge or none, which is usual, no branch depends on the record.
        let passed = match own {
            [first] | [first, _] => usize::from(first.end <= at),
            _ => own.partition_point(|stretch| stretch.end <= at),
        };
        match own.get_mut(passed) {
            Some(Stretch { sum, .. }) if self.counts_cost => *sum = *sum + count,
            Some(Stretch { sum, .. }) => sum.tokens = sum.tokens.wrapping_add(count.tokens),
            None => {}
        }
    }

    #[inline(never)]
    fn add_turn(
        &mut self,
        owners: [Option<OwnerId>; 3],
        at: Instant,
        is_new: &mut dyn FnMut(usize) -> bool,
    ) {
        if self.spans.is_empty() {
            self.spans.resize(self.question.owners.all.len(), Vec::new());
            for span in &self.question.spans {
                self.spans.get_mut(span.owner.0).into_iter().for_each(|own| own.push(span));
            }
        }
        for span in owners.into_iter().filter_map(|id| self.spans.get(id?.0)).flatten() {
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

#[inline(always)]
fn of_owner<'s>(firsts: &[usize], all: &'s mut [Stretch], owner: OwnerId) -> &'s mut [Stretch] {
    match firsts.get(owner.0..) {
        Some(&[first, end, ..]) => all.get_mut(first..end).unwrap_or_default(),
        _ => &mut [],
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
