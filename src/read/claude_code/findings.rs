//! What lines say about usage, before repeats are told apart.

use serde::{Deserialize, Serialize};

use super::amounts::{Amounts, Request, total};
use super::stored::Stored;

/// What was found in some part of some transcripts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Findings {
    pub(super) sightings: Vec<Sighting>,
    pub(super) states: Vec<CostState>,
}

/// Where in a session a line stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Place {
    pub session: u64,
    pub at: i64,
    /// How many `cost-state` lines its file has before it. It orders lines of one millisecond.
    pub states_before: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Kind {
    Main,
    Sidechain,
    /// A progress line's copy of a subagent's response, perhaps before its output was complete.
    Wrapped,
    /// The estimate that a `compact_boundary` gives.
    Compaction,
}

/// One response, as one line tells it. Its keys are hashes, and each includes the message's id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Sighting {
    pub place: Place,
    pub kind: Kind,
    pub id: Option<Box<str>>,
    pub requests: Vec<Request>,
    /// The three input amounts, which do not change while a response is written.
    pub inputs: u64,
    /// The request, or for a line that names none, its inputs and the prompt before it.
    pub call: u64,
    /// The line's `uuid`, which its copies keep.
    pub line: Option<u64>,
    /// The API named the request, so no relay made up the message's id.
    pub has_request_id: bool,
    /// With no request id, its file has a prompt before it.
    pub has_own_prompt: bool,
}

/// A `cost-state` line: the running totals of a session, its subagents and what it was forked from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct CostState {
    pub session: u64,
    /// The nearest timestamp before it.
    pub at: Option<i64>,
    pub states_before: u64,
    /// When the totals were zero.
    pub start: Option<i64>,
    /// Milliseconds that the runs in these totals took.
    pub duration: u64,
    pub models: Vec<Request>,
    pub nanodollars: u64,
    /// It comes before all usage in its file, so it tells what the session started with.
    pub is_opening: bool,
    /// A turn since the last totals was broken off, as when a run is killed.
    pub follows_interruption: bool,
    /// The nearest timestamp after it.
    pub until: Option<i64>,
}

/// A shorter id is taken for one that a relay gives to every response.
const UNIQUE_ID_LENGTH: usize = 16;

impl Stored for Findings {}

impl Findings {
    /// How many responses, compactions and totals were found, repeats included.
    pub fn len(&self) -> usize {
        self.sightings.len() + self.states.len()
    }

    /// Whether nothing was found.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds the other's findings. What both have is kept once.
    pub fn join(&mut self, other: Self) {
        self.sightings.extend(other.sightings);
        self.sightings.sort();
        self.sightings.dedup();
        self.states.extend(other.states);
        self.states.sort();
        self.states.dedup();
    }

    /// Findings with no link in common can be billed apart, which is what keeps an index quick.
    pub fn links(&self) -> Vec<u64> {
        let mut links: Vec<_> = self.states.iter().map(|state| state.session).collect();
        for sighting in &self.sightings {
            links.push(sighting.place.session);
            match sighting.id.as_deref().filter(|id| id.len() >= UNIQUE_ID_LENGTH) {
                Some(id) => links.push(super::stored::key(0, id)),
                None => {
                    links.extend([sighting.inputs, sighting.call].into_iter().chain(sighting.line));
                }
            }
        }
        links.sort_unstable();
        links.dedup();
        links
    }

    /// Keeps only the fullest of a response's neighbouring lines.
    pub(super) fn push(&mut self, sighting: Sighting) {
        let alike = |s: &Sighting| (s.call, s.inputs, s.kind, s.place.session);
        match self.sightings.last_mut() {
            Some(last) if sighting.has_request_id && alike(last) == alike(&sighting) => {
                if sighting.fullness() > last.fullness() {
                    *last = Sighting { line: last.line, ..sighting };
                }
            }
            _ => self.sightings.push(sighting),
        }
    }
}

impl Sighting {
    /// The largest total, then the earliest.
    pub fn fullness(&self) -> (u64, i64) {
        (total(&self.requests).tokens(), -self.place.at)
    }
}

impl CostState {
    pub fn total(&self) -> Amounts {
        total(&self.models)
    }

    /// Whether these totals could have grown from the other's.
    pub fn includes(&self, other: &Self) -> bool {
        other.total().beyond(self.total()).tokens() == 0
    }

    /// The first place that these totals do not cover. A subagent may have answered after the
    /// last timestamp in its session's own file.
    pub fn end(&self) -> Place {
        let at = self.until.map_or(i64::MAX, |until| until.max(self.at.unwrap_or(until)));
        Place { session: self.session, at, states_before: self.states_before + 1 }
    }
}
