//! A question, as the stretches of time that must be counted to answer it.

use rustc_hash::FxHashMap;

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::input::limits;
use crate::quota::leaf::Quota;
use crate::quota::owner::{OwnerId, Owners, Subject};
use crate::quota::quotas::Quotas;
use crate::time::instant::Instant;

/// When and how a question is asked. An [`Instant`] converts to the usual terms.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// Picks the windows.
    pub now: Instant,
    /// Leaves out later records, to preview the past.
    pub until: Option<Instant>,
}

impl From<Instant> for Terms {
    fn from(now: Instant) -> Self {
        Self { now, until: None }
    }
}

/// What one stretch of time holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// Known tokens.
    pub tokens: u128,
    /// Distinct unknown turns.
    pub unknown_turns: u32,
}

/// Whatever holds usage records: a slice of them, or a ledger.
pub trait Records {
    /// What a bad record, or any other bad input, is reported as.
    type Error: From<Error>;

    /// One count for each of the question's cells.
    fn count(self, question: &Question<'_>) -> Result<Vec<Count>, Self::Error>;
}

/// Back-to-back stretches of one owner's records, from each edge up to the next.
#[derive(Clone, Debug)]
pub(crate) struct Span<'a> {
    pub owner: OwnerId,
    pub edges: Vec<Instant>,
    /// Each stretch has a cell in the list of counts.
    pub first_cell: usize,
    /// The first quota that counts this way, to name in an error.
    pub quota: &'a Quota,
}

/// A quota that a question is about, and where its counts will be.
#[derive(Debug)]
pub(crate) struct Topic<'a> {
    pub position: usize,
    pub quota: &'a Quota,
    pub owner: OwnerId,
    /// Those of its span, before `until` cuts them short.
    pub edges: Vec<Instant>,
    pub first_cell: usize,
}

/// What [`Records`] must count.
#[derive(Debug)]
pub struct Question<'a> {
    pub(crate) owners: &'a Owners,
    pub(crate) terms: Terms,
    pub(crate) topics: Vec<Topic<'a>>,
    pub(crate) spans: Vec<Span<'a>>,
    pub(crate) cells: usize,
}

impl<'a> Question<'a> {
    /// The window that holds `now`, for the quotas that apply to `subject`, or else for all.
    pub(crate) fn current(
        quotas: &'a Quotas,
        subject: Option<&Subject>,
        terms: Terms,
    ) -> Result<Self, Error> {
        // No upper bound: a writer whose clock runs ahead must not hide its usage.
        Self::new(quotas, subject, terms, &|quota| {
            Ok(vec![quota.schedule.window_holding(terms.now)?.start.max(quota.since), Instant::END])
        })
    }

    /// The last `days` days of every quota, whatever its `since`.
    pub(crate) fn history(quotas: &'a Quotas, days: usize, terms: Terms) -> Result<Self, Error> {
        limits::check("days", days, limits::HISTORY_DAYS, "days")?;
        limits::check(
            "days",
            days * quotas.all.len(),
            limits::HISTORY_CELLS,
            "days over all quotas",
        )?;
        Self::new(quotas, None, terms, &|quota| quota.schedule.resets_up_to(terms.now, days))
    }

    fn new(
        quotas: &'a Quotas,
        subject: Option<&Subject>,
        terms: Terms,
        edges_of: &dyn Fn(&Quota) -> Result<Vec<Instant>, Error>,
    ) -> Result<Self, Error> {
        let end = terms.until.map_or(Instant::END, |until| until.plus_millis(1));
        let applying = subject.map(|subject| quotas.owners.of_subject(subject));
        let (mut topics, mut spans, mut cells) = (Vec::new(), Vec::new(), 0);
        // One owner's quotas mostly count the same stretches, and then share their cells.
        let mut first_cells = FxHashMap::default();
        for (position, &(ref quota, owner)) in quotas.all.iter().enumerate() {
            if applying.is_some_and(|owners| !owners.contains(&Some(owner))) {
                continue;
            }
            let edges = edges_of(quota)?;
            let cut: Vec<_> = edges.iter().map(|&edge| edge.min(end)).collect();
            let first_cell = *first_cells.entry((owner, cut.clone())).or_insert(cells);
            if first_cell == cells {
                cells += cut.len() - 1;
                spans.push(Span { owner, edges: cut, first_cell, quota });
            }
            topics.push(Topic { position, quota, owner, edges, first_cell });
        }
        Ok(Self { owners: &quotas.owners, terms, topics, spans, cells })
    }
}

/// Checks the length of a history.
pub fn check_days(days: &Given) -> Result<usize, Error> {
    let whole = days.whole().filter(|&days| days > 0);
    let whole = whole
        .ok_or_else(|| Error::unexpected(Code::BadDays, "days", days, "a whole number from 1"))?;
    Ok(usize::try_from(whole).unwrap_or(usize::MAX))
}
