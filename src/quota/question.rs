//! A question, as the windows of time that must be counted to answer it.

use rustc_hash::FxHashMap;

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::input::limits;
use crate::quota::key::KeyId;
use crate::quota::quotas::{OwnerId, Quotas};
use crate::time::instant::Instant;
use crate::time::window::Window;
use crate::usage::record::{A_KEY_ID_OR_NULL, AN_ACCOUNT};

/// The launch that a question is about.
#[derive(Clone, Debug)]
pub struct Subject {
    pub(crate) account: Option<String>,
    pub(crate) key: Option<KeyId>,
}

impl Subject {
    /// The account must be given, if only as null. The key may be left out.
    pub fn check(account: Given, key: &Given) -> Result<Self, Error> {
        let bad =
            |path, found, expected| Error::unexpected(Code::BadSubject, path, found, expected);
        let account = match account {
            Given::Null => None,
            Given::Text(name) if limits::name_is_too_long(&name) => {
                return Err(limits::long_name("subject.account"));
            }
            Given::Text(name) if !name.is_empty() => Some(name),
            other => return Err(bad("subject.account", &other, AN_ACCOUNT)),
        };
        let bad_key = || bad("subject.modelKeyId", key, A_KEY_ID_OR_NULL);
        let key = match key {
            Given::Null | Given::Missing => None,
            _ => Some(KeyId::read(key).ok_or_else(bad_key)?),
        };
        Ok(Self { account, key })
    }
}

/// What one window holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// Known tokens.
    pub tokens: u128,
    /// Distinct unknown turns.
    pub unknown_turns: u32,
}

/// Back-to-back windows of one owner's records. Each window has a cell in the list of counts.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub owner: OwnerId,
    /// A window runs from one edge up to the next.
    pub edges: Vec<Instant>,
    pub first_cell: usize,
    /// The first quota that counts this way, to name in an error.
    pub quota: usize,
}

/// A quota that the question is about.
#[derive(Debug)]
pub(crate) struct Asked {
    pub quota: usize,
    /// The resets around its days.
    pub resets: Vec<Instant>,
    pub first_cell: usize,
}

/// What to count. A [`Tally`](crate::Tally) or a [`Ledger`](crate::Ledger) does the counting.
#[derive(Debug, Default)]
pub struct Question {
    pub(crate) asked: Vec<Asked>,
    pub(crate) spans: Vec<Span>,
    pub(crate) cells: usize,
}

impl Question {
    /// The day that holds `now`, for the quotas that apply to `subject`, or else for all.
    pub fn today(
        quotas: &Quotas,
        subject: Option<&Subject>,
        now: Instant,
        until: Option<Instant>,
    ) -> Result<Self, Error> {
        let mut builder = Builder::new(until);
        for (index, quota, owner) in quotas.applying_to(subject) {
            let Window { start, resets_at } = quota.schedule.day_holding(now)?;
            // No upper bound: a writer whose clock runs ahead must not hide its usage.
            let edges = vec![start.max(quota.since), Instant::END];
            builder.ask(index, owner, vec![start, resets_at], edges);
        }
        Ok(builder.question)
    }

    /// The last `days` days of every quota, whatever its `since`.
    pub fn history(
        quotas: &Quotas,
        days: &Given,
        now: Instant,
        until: Option<Instant>,
    ) -> Result<Self, Error> {
        let bad = || Error::unexpected(Code::BadDays, "days", days, "a whole number from 1");
        let days = days.whole().filter(|&days| days > 0).ok_or_else(bad)?;
        let days = usize::try_from(days).unwrap_or(usize::MAX);
        limits::check("days", days, limits::HISTORY_DAYS, "days")?;
        let cells = days * quotas.applying_to(None).count();
        limits::check("days", cells, limits::HISTORY_CELLS, "days over all quotas")?;

        let mut builder = Builder::new(until);
        for (index, quota, owner) in quotas.applying_to(None) {
            let resets = quota.schedule.resets_up_to(now, days)?;
            builder.ask(index, owner, resets.clone(), resets);
        }
        Ok(builder.question)
    }
}

struct Builder {
    question: Question,
    end: Instant,
    /// Quotas on one lineage mostly count the same windows, and then share their cells.
    first_cells: FxHashMap<(usize, Vec<Instant>), usize>,
}

impl Builder {
    fn new(until: Option<Instant>) -> Self {
        let end = until.map_or(Instant::END, |until| until.plus_millis(1));
        Self { question: Question::default(), end, first_cells: FxHashMap::default() }
    }

    fn ask(&mut self, quota: usize, owner: OwnerId, resets: Vec<Instant>, mut edges: Vec<Instant>) {
        edges.iter_mut().for_each(|edge| *edge = self.end.min(*edge));
        let Question { asked, spans, cells } = &mut self.question;
        let first_cell = *self.first_cells.entry((owner.0, edges.clone())).or_insert_with(|| {
            let first_cell = *cells;
            *cells += edges.len() - 1;
            spans.push(Span { owner, edges, first_cell, quota });
            first_cell
        });
        asked.push(Asked { quota, resets, first_cell });
    }
}
