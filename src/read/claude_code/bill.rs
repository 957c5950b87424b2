//! What was used: each response once, and what only `cost-state` lines tell.

use std::borrow::Cow;

use super::amounts::{Amounts, Request, UNKNOWN_MODEL, total};
use super::findings::{Findings, Kind};
use super::responses::{Response, responses};
use super::runs::{Run, runs};

/// The usage in some findings.
#[derive(Debug, PartialEq, Eq)]
pub struct Bill<'a> {
    /// The responses and compactions, oldest first, and then the remainders.
    pub items: Vec<Item<'a>>,
    /// What Claude Code says that some of the items cost.
    pub statements: Vec<Statement>,
}

/// Usage at one time.
#[derive(Debug, PartialEq, Eq)]
pub struct Item<'a> {
    /// Epoch milliseconds.
    pub at: i64,
    /// Which of the findings it came from.
    pub part: usize,
    /// What tells of it.
    pub source: Source<'a>,
    /// One, unless the response had several iterations.
    pub requests: Cow<'a, [Request]>,
}

/// What tells of an item.
#[derive(Debug, PartialEq, Eq)]
pub enum Source<'a> {
    /// A usage line, with its message's id.
    Response(Option<&'a str>),
    /// A `compact_boundary` that no `cost-state` line covers yet. It is an estimate.
    Compaction,
    /// What a `cost-state` line has beyond the usage lines. Its requests are sums over many.
    Remainder,
}

/// Claude Code's own figure for a run.
#[derive(Debug, PartialEq, Eq)]
pub struct Statement {
    /// Epoch milliseconds.
    pub at: i64,
    /// Which of the findings it came from.
    pub part: usize,
    /// The model that the run used most.
    pub model: Box<str>,
    /// Billionths of a dollar.
    pub nanodollars: u64,
    /// The indices of the items that it is for.
    pub items: Vec<usize>,
}

impl<'a> Bill<'a> {
    /// The same findings give the same bill, however they are split, ordered or repeated.
    pub fn of(parts: &'a [Findings]) -> Self {
        let responses = responses(parts);
        let mut runs = runs(parts, &responses);
        runs.retain(|run| !run.added(None).is_zero() || run.nanodollars() > 0);

        let mut is_in_run = vec![false; responses.len()];
        for &index in runs.iter().flat_map(|run| &run.covered) {
            is_in_run.get_mut(index).into_iter().for_each(|flag| *flag = true);
        }
        let mut bill = Self { items: Vec::with_capacity(responses.len()), statements: Vec::new() };
        let item_of: Vec<_> = (responses.iter().zip(is_in_run))
            .map(|(response, is_in_run)| bill.add_response(response, is_in_run))
            .collect();
        for run in &runs {
            bill.add_run(run, run.covered.iter().filter_map(|&i| *item_of.get(i)?).collect());
        }
        bill
    }

    fn add_response(&mut self, response: &Response<'a>, is_in_run: bool) -> Option<usize> {
        let &Response { best, part, .. } = response;
        let source = match best.kind {
            Kind::Compaction if is_in_run => return None,
            Kind::Compaction => Source::Compaction,
            _ => Source::Response(best.id.as_deref()),
        };
        self.items.push(Item {
            at: best.place.at,
            part,
            source,
            requests: Cow::from(&best.requests),
        });
        Some(self.items.len() - 1)
    }

    fn add_run(&mut self, run: &Run<'_>, mut items: Vec<usize>) {
        let &Run { state, part, .. } = run;
        let Some(at) = state.at.or(state.start).or(state.until) else { return };
        let seen: Vec<_> =
            items.iter().filter_map(|&i| self.items.get(i)).flat_map(|i| &*i.requests).collect();
        // A relay may answer under another name than was asked for, so the sum over models decides.
        let mut left = run.added(None).beyond(total(seen.iter().copied()));
        let mut requests = Vec::new();
        for Request { model, .. } in &state.models {
            let own = total(seen.iter().copied().filter(|request| request.model == *model));
            let amounts = run.added(Some(model)).beyond(own).at_most(left);
            left = left.beyond(amounts);
            if !amounts.is_zero() {
                requests.push(Request { model: model.clone(), is_fast: false, amounts });
            }
        }
        if !requests.is_empty() {
            items.push(self.items.len());
            self.items.push(Item {
                at,
                part,
                source: Source::Remainder,
                requests: requests.into(),
            });
        }
        let most_used = state.models.iter().max_by_key(|r| run.added(Some(&r.model)).tokens());
        let model = most_used.map_or_else(|| UNKNOWN_MODEL.into(), |request| request.model.clone());
        self.statements.push(Statement { at, part, model, nanodollars: run.nanodollars(), items });
    }
}

impl Run<'_> {
    /// What the totals of one model, or of all, grew by.
    fn added(&self, model: Option<&str>) -> Amounts {
        let sum = |models: &[Request]| {
            total(models.iter().filter(|request| model.is_none_or(|name| *request.model == *name)))
        };
        sum(&self.state.models).beyond(self.base.map(|base| sum(&base.models)).unwrap_or_default())
    }

    fn nanodollars(&self) -> u64 {
        self.state.nanodollars.saturating_sub(self.base.map_or(0, |base| base.nanodollars))
    }
}
