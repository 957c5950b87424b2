//! A question, as the stretches of time that must be counted to answer it.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::input::limits;
use crate::quota::count::Count;
use crate::quota::leaf::Quota;
use crate::quota::owner::{OwnerId, Owners, Subject};
use crate::quota::quotas::Quotas;
use crate::quota::spelling::{Normalize, misspelt, misspelt_record};
use crate::quota::unit::Unit;
use crate::time::instant::Instant;

/// How far a `since` may be ahead of `now`, for clocks that disagree.
const CLOCK_SLACK: i64 = 5 * 60_000;

/// When and how a question is asked. An [`Instant`] converts to the usual terms.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// Picks the windows.
    pub now: Instant,
    /// Leaves out later records, to preview the past.
    pub until: Option<Instant>,
    /// Fails a quota that a likely mistake would switch off: an account in another spelling, or a
    /// `since` in the future. A history is never strict.
    pub strict: Option<Normalize>,
}

impl From<Instant> for Terms {
    fn from(now: Instant) -> Self {
        Self { now, until: None, strict: None }
    }
}

/// Whatever holds usage records: a slice of them, or a ledger.
pub trait Records {
    /// What a bad record, or any other bad input, is reported as.
    type Error: From<Error>;

    /// One count for each of the question's cells.
    fn count(self, question: &Question<'_>) -> Result<Vec<Count>, Self::Error>;
}

/// The instants between back-to-back stretches of time, and at their two ends.
type Edges = Rc<[Instant]>;

/// Back-to-back stretches of one owner's records, from each edge up to the next.
#[derive(Clone, Debug)]
pub(crate) struct Span<'a> {
    pub owner: OwnerId,
    pub edges: Edges,
    /// Each stretch has a cell in the list of counts.
    pub first_cell: usize,
    /// The first quota that counts this way, to name in an error.
    pub quota: &'a Quota,
}

impl Span<'_> {
    pub fn range(&self) -> Range<Instant> {
        let [first, last] =
            [self.edges.first(), self.edges.last()].map(|it| *it.unwrap_or(&Instant::END));
        first..last
    }
}

/// A quota that a question is about, and where its counts will be.
#[derive(Debug)]
pub(crate) struct Topic<'a> {
    pub position: usize,
    pub quota: &'a Quota,
    pub owner: OwnerId,
    /// Those of its span, before `until` cuts them short.
    pub edges: Edges,
    pub first_cell: usize,
}

/// What [`Records`] must count.
#[derive(Debug)]
pub struct Question<'a> {
    quotas: &'a Quotas,
    pub(crate) owners: &'a Owners,
    pub(crate) has_subject: bool,
    pub(crate) terms: Terms,
    pub(crate) topics: Vec<Topic<'a>>,
    pub(crate) spans: Vec<Span<'a>>,
    pub(crate) cells: usize,
    /// For each owner, the position of the span that starts first.
    widest: OnceCell<Vec<usize>>,
}

impl<'a> Question<'a> {
    /// The window that holds `now`, for the quotas that apply to `subject`, or else for all.
    pub(crate) fn current(
        quotas: &'a Quotas,
        subject: Option<&Subject>,
        terms: Terms,
    ) -> Result<Self, Error> {
        if let (Some(normalize), Some(Subject { account: Some(account), .. })) =
            (terms.strict, subject)
            && let Some(&owner) = quotas.lookalikes(account, normalize).first()
            && let Some((quota, _)) = quotas.all.iter().find(|(_, other)| *other == owner)
        {
            return Err(misspelt(Code::BadSubject, "the launch", account, quota));
        }
        // A report on the past may well be from before a reset.
        let checks_since = terms.strict.is_some() && (subject.is_some() || terms.until.is_none());
        Self::new(quotas, subject, terms, &|quota| {
            if checks_since && quota.since > terms.now.plus_millis(CLOCK_SLACK) {
                let problem = format!(
                    "is {}, which is ahead of the clock ({}), so nothing would count. Reset the quota",
                    quota.since, terms.now
                );
                return Err(Error::new(Code::BadTime, quota.path() + ".since", problem));
            }
            // No upper bound: a writer whose clock runs ahead must not hide its usage.
            Ok([quota.schedule.window_holding(terms.now)?.start.max(quota.since), Instant::END]
                .into())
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
        let terms = Terms { strict: None, ..terms };
        Self::new(quotas, None, terms, &|quota| {
            Ok(quota.schedule.resets_up_to(terms.now, days)?.into())
        })
    }

    /// Whether any record's cost is needed.
    pub fn counts_cost(&self) -> bool {
        self.topics.iter().any(|topic| topic.quota.unit == Unit::Usd)
    }

    /// In a strict question, refuses a record that would count but for how its account is spelled.
    pub(crate) fn check_spelling(&self, account: &str, at: Instant) -> Result<(), Error> {
        let Some(normalize) = self.terms.strict else { return Ok(()) };
        for owner in self.quotas.lookalikes(account, normalize) {
            if let Some(span) = self.widest_span(owner).filter(|it| it.range().contains(&at)) {
                return Err(misspelt_record(at, account, span.quota));
            }
        }
        Ok(())
    }

    /// A strict question's spans all end together, so this one holds the owner's others.
    fn widest_span(&self, owner: OwnerId) -> Option<&Span<'a>> {
        let widest = self.widest.get_or_init(|| {
            let mut widest = vec![usize::MAX; self.owners.all.len()];
            for (position, span) in self.spans.iter().enumerate() {
                if let Some(known) = widest.get_mut(span.owner.0)
                    && self.spans.get(*known).is_none_or(|it| span.range().start < it.range().start)
                {
                    *known = position;
                }
            }
            widest
        });
        self.spans.get(*widest.get(owner.0)?)
    }

    fn new(
        quotas: &'a Quotas,
        subject: Option<&Subject>,
        terms: Terms,
        edges_of: &dyn Fn(&Quota) -> Result<Edges, Error>,
    ) -> Result<Self, Error> {
        let end = Instant::after(terms.until);
        let applying = subject.map(|subject| quotas.owners.of_subject(subject));
        let most = if subject.is_some() { 3 } else { quotas.all.len() };
        let (mut topics, mut spans, mut cells) =
            (Vec::with_capacity(most), Vec::with_capacity(most), 0);
        // One owner's quotas mostly count the same stretches, and then share their cells.
        let is_any_shared = quotas.owners.all.len() < quotas.all.len();
        let mut first_cells = FxHashMap::default();
        for (position, &(ref quota, owner)) in quotas.all.iter().enumerate() {
            if applying.is_some_and(|owners| !owners.contains(&Some(owner))) {
                continue;
            }
            let edges = edges_of(quota)?;
            let cut = match end {
                Instant::END => Rc::clone(&edges),
                end => edges.iter().map(|&edge| edge.min(end)).collect(),
            };
            let first_cell = match is_any_shared {
                true => *first_cells.entry((owner, Rc::clone(&cut))).or_insert(cells),
                false => cells,
            };
            if first_cell == cells {
                cells += cut.len() - 1;
                spans.push(Span { owner, edges: cut, first_cell, quota });
            }
            topics.push(Topic { position, quota, owner, edges, first_cell });
        }
        Ok(Self {
            quotas,
            owners: &quotas.owners,
            has_subject: subject.is_some(),
            terms,
            topics,
            spans,
            cells,
            widest: OnceCell::new(),
        })
    }
}

/// Checks the length of a history.
pub fn check_days(days: &Given) -> Result<usize, Error> {
    let whole = days.whole().filter(|&days| days > 0);
    let whole = whole
        .ok_or_else(|| Error::unexpected(Code::BadDays, "days", days, "a whole number from 1"))?;
    Ok(usize::try_from(whole).unwrap_or(usize::MAX))
}
