//! What a ledger answers.

use rustc_hash::FxHashMap;

use super::Ledger;
use super::series::Series;
use crate::input::error::{Code, Error};
use crate::quota::answer::uncounted;
use crate::quota::count::Count;
use crate::quota::owner::Owner;
use crate::quota::question::{Question, Records, Span, Terms};
use crate::quota::quotas::Quotas;
use crate::quota::spelling::{Spellings, misspelt_record};
use crate::time::instant::Instant;

/// One account's usage that no quota counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uncovered<'a> {
    /// Empty for the records that name no account.
    pub account: &'a str,
    /// What they used.
    pub tokens: u128,
    /// Whether a key that is used on several accounts may have its quota count some of that.
    pub at_most: bool,
}

impl<Fault: From<Error> + Clone> Records for &mut Ledger<Fault> {
    type Error = Fault;

    fn count(self, question: &Question<'_>) -> Result<Vec<Count>, Fault> {
        self.fault.clone().map_or(Ok(()), Err)?;
        let mut edges = Vec::new();
        for span in question.spans.iter().filter(|it| Some(it.owner) == question.owners.everyone) {
            edges.extend_from_slice(&span.edges);
        }
        self.everyone.sum_up(edges, self.accounts.values().map(AsRef::as_ref));
        let mut counts = Vec::with_capacity(question.cells);
        for span in &question.spans {
            let Some(owner) = question.owners.get(span.owner) else { continue };
            self.check_not_pruned(span, question.terms)?;
            self.check_spelling(span, question)?;
            let of_key = |key| self.keys.get(key).map(AsRef::as_ref);
            let series: Vec<&Series> = match owner {
                Owner::Everyone => Vec::new(),
                Owner::Account(name) => {
                    self.accounts.get(name).map(AsRef::as_ref).into_iter().collect()
                }
                Owner::Key(key) => of_key(key).into_iter().collect(),
                Owner::Lineage(keys) => keys.iter().filter_map(of_key).collect(),
            };
            let mut before = None;
            for &to in span.edges.iter() {
                let total = match owner {
                    Owner::Everyone => self.everyone.total_before(to).ok_or_else(uncounted)?,
                    _ => series.iter().map(|series| series.total_before(to)).sum(),
                };
                if let Some((from, earlier)) = before.replace((to, total)) {
                    let everyone = [&self.everyone.turns];
                    let series = if *owner == Owner::Everyone { &everyone } else { &series[..] };
                    let unknown_turns = self.distinct_turns.count(owner, series, from..to);
                    counts.push(Count { unknown_turns, ..total - earlier });
                }
            }
        }
        Ok(counts)
    }
}

impl<Fault> Ledger<Fault> {
    /// The usage from one instant through another that no quota counts, by account.
    pub fn uncovered(
        &self,
        quotas: &Quotas,
        from: Instant,
        until: Option<Instant>,
    ) -> Vec<Uncovered<'_>> {
        let (owners, end) = (&quotas.owners, Instant::after(until).max(from));
        let used = |series: &Series| (series.total_before(end) - series.total_before(from)).tokens;
        let mut by_key_quotas = FxHashMap::default();
        for (&key, series) in &self.keys {
            if owners.of_key(key).is_some_and(|owner| !owners.is_orphan(owner)) {
                *by_key_quotas.entry(series.account).or_insert(0) += used(series);
            }
        }
        let covered = |account| by_key_quotas.get(&account).copied().unwrap_or(0);
        let unowned = self
            .accounts
            .iter()
            .filter(|(name, _)| owners.everyone.or(owners.of_account(name)).is_none());
        let all = unowned.map(|(account, series)| Uncovered {
            account,
            tokens: used(series) - covered(series.account),
            at_most: covered(None) > 0,
        });
        all.filter(|uncovered| uncovered.tokens > 0).collect()
    }

    fn check_not_pruned(&self, span: &Span<'_>, terms: Terms) -> Result<(), Error> {
        // A prune that is ahead of the present came from a wrong clock, and costs only what it dropped.
        let declared =
            self.pruned_before.filter(|&before| before <= terms.now || terms.until.is_some());
        let whole_from = declared.max(self.last_dropped.map(|at| at.plus_millis(1)));
        if span.range().is_empty() || Some(span.range().start) >= whole_from {
            return Ok(());
        }
        let problem = format!(
            "is a ledger that was pruned of records which {} counts. Clear it, and append them again",
            span.quota.path()
        );
        Err(Error::new(Code::BadRecords, "records", problem))
    }

    fn check_spelling(&mut self, span: &Span<'_>, question: &Question<'_>) -> Result<(), Error> {
        let (Some(normalize), Owner::Account(name)) = (question.terms.strict, &span.quota.owner)
        else {
            return Ok(());
        };
        let spellings =
            self.spellings.get_or_insert_with(|| Spellings::new(normalize, self.accounts.keys()));
        for other in spellings.like(name) {
            if question.owners.of_account(other).is_none()
                && let Some(series) = self.accounts.get(other)
                && let Some(at) = series.last_before(span.range().end)
                && at >= span.range().start
            {
                return Err(misspelt_record(at, other, span.quota));
            }
        }
        Ok(())
    }
}
