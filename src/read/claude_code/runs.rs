//! What each `cost-state` line adds to the totals before it, and which responses that covers.
//!
//! A resumed session goes on from its last totals, so the usage of a run that was killed is in
//! none. A fork goes on from its parent's.

use rustc_hash::FxHashSet;

use super::findings::{CostState, Findings, Place};
use super::responses::Response;

/// The stretch of a session that ends in a `cost-state` line.
pub(super) struct Run<'a> {
    pub state: &'a CostState,
    pub part: usize,
    /// The totals that it started from.
    pub base: Option<&'a CostState>,
    /// The indices of the responses in it.
    pub covered: Vec<usize>,
}

struct Sessions<'a> {
    /// By session, then by time.
    states: Vec<(&'a CostState, usize)>,
    places: Vec<(Place, usize)>,
    responses: &'a [Response<'a>],
}

pub(super) fn runs<'a>(parts: &'a [Findings], responses: &'a [Response<'a>]) -> Vec<Run<'a>> {
    let mut states: Vec<_> = (parts.iter().enumerate())
        .flat_map(|(part, findings)| findings.states.iter().map(move |state| (state, part)))
        .collect();
    if states.is_empty() {
        return Vec::new();
    }
    let line = |s: &'a CostState| (s.session, s.at, s.nanodollars, &s.models, s.start, s.duration);
    // A line is found again once the timestamp after it is known.
    states.sort_by_key(|&(s, _)| (line(s), s.until.is_none(), s.until, s.states_before));
    states.dedup_by_key(|&mut (state, _)| line(state));
    states.sort_by_key(|&(state, _)| (state.session, state.at, state.states_before));

    let mut places: Vec<_> = (responses.iter().enumerate())
        .flat_map(|(index, response)| response.places.iter().map(move |&place| (place, index)))
        .collect();
    places.sort_unstable();
    let sessions = Sessions { states, places, responses };
    (sessions.states.chunk_by(|a, b| a.0.session == b.0.session))
        .flat_map(|own| sessions.runs_of(own))
        .collect()
}

impl<'a> Sessions<'a> {
    fn runs_of(&self, own: &[(&'a CostState, usize)]) -> Vec<Run<'a>> {
        let kin = own.first().map(|(state, _)| self.kin(state.session)).unwrap_or_default();
        let runs = own.iter().enumerate().filter_map(|(index, &(state, part))| {
            let is_copy = |other: &&CostState| {
                (other.at, &other.models) == (state.at, &state.models) && rank(other) < rank(state)
            };
            // An opening line may be written late, with usage whose lines come after it.
            if state.is_opening || kin.iter().any(is_copy) {
                return None;
            }
            let earlier = own.iter().take(index).rev().map(|&(state, _)| state);
            let (base, covered) = self.start_of(state, earlier, &kin);
            Some(Run { state, part, base, covered })
        });
        runs.collect()
    }

    fn start_of(
        &self,
        state: &'a CostState,
        mut earlier: impl Iterator<Item = &'a CostState> + Clone,
        kin: &[&'a CostState],
    ) -> (Option<&'a CostState>, Vec<usize>) {
        let from_time = |at: Option<i64>| moment(state.session, at.unwrap_or(i64::MIN));
        let last = earlier.clone().next();
        let before = earlier.find(|other| other.start == state.start && state.includes(other));
        let mut covered = Vec::new();
        let (base, mut from) = match (before, last) {
            (Some(opening), _) if opening.is_opening => match parent(opening, kin) {
                // The parent was still running, and had used more than its last totals say.
                Some(parent) if !parent.includes(opening) => {
                    let fork = moment(parent.session, opening.at.unwrap_or(i64::MIN));
                    covered.extend(self.between(parent.end(), fork));
                    (Some(parent), from_time(None))
                }
                Some(parent) => (Some(parent), from_time(opening.at)),
                None => (self.inherits(opening).then_some(opening), from_time(opening.at)),
            },
            (Some(before), _) => (Some(before), before.end()),
            (None, Some(last)) => (None, last.end().max(from_time(started(state)))),
            (None, None) => (parent(state, kin), from_time(started(state))),
        };
        let duration = state.duration.saturating_sub(before.map_or(0, |before| before.duration));
        if state.follows_interruption && duration > 0 {
            from = from.max(from_time(state.at.map(|at| at.saturating_sub_unsigned(duration))));
        }
        covered.extend(self.between(from, state.end()));
        if let Some(parent) = base.filter(|base| base.session != state.session) {
            let start = moment(parent.session, i64::MIN);
            let inherited: FxHashSet<_> = self.between(start, parent.end()).collect();
            covered.retain(|index| !inherited.contains(index));
        }
        covered.sort_unstable();
        covered.dedup();
        (base, covered)
    }

    /// Whether a session whose parent is not to be found opens with totals that are not its own.
    fn inherits(&self, opening: &CostState) -> bool {
        let CostState { session, at: Some(at), start: Some(start), .. } = *opening else {
            return true;
        };
        let has_older_lines = self.between(moment(session, i64::MIN), moment(session, at)).next();
        has_older_lines.is_some() || start.saturating_add_unsigned(opening.duration) < at
    }

    /// The totals of the other sessions that have a response in common with this one.
    fn kin(&self, session: u64) -> Vec<&'a CostState> {
        let own = self.between(moment(session, i64::MIN), moment(session, i64::MAX));
        let places = own.filter_map(|index| self.responses.get(index)).flat_map(|r| &r.places);
        let others: FxHashSet<_> =
            places.map(|place| place.session).filter(|&other| other != session).collect();
        let states = others.into_iter().flat_map(|other| {
            let first = self.states.partition_point(|(state, _)| state.session < other);
            let later = self.states.iter().skip(first).map(|&(state, _)| state);
            later.take_while(move |state| state.session == other)
        });
        states.filter(|state| !state.is_opening).collect()
    }

    fn between(&self, from: Place, to: Place) -> impl Iterator<Item = usize> {
        let [from, to] = [from, to].map(|edge| self.places.partition_point(|&(p, _)| p < edge));
        self.places.get(from..to).unwrap_or_default().iter().map(|&(_, index)| index)
    }
}

/// The largest of another session's earlier totals that these could have grown from.
fn parent<'a>(state: &CostState, kin: &[&'a CostState]) -> Option<&'a CostState> {
    let is_earlier = |other: &CostState| match state.is_opening {
        true => state.at.is_none() || other.at <= state.at,
        false => rank(other) < rank(state),
    };
    (kin.iter().copied())
        .filter(|other| is_earlier(other) && state.includes(other) && !other.total().is_zero())
        .max_by_key(|other| (other.total().tokens(), rank(other)))
}

/// An order in which no two sessions are each other's parent.
fn rank(state: &CostState) -> impl Ord + use<> {
    (state.at, state.total().tokens(), state.session)
}

/// Lines from before the totals were zero are not in them.
fn started(state: &CostState) -> Option<i64> {
    state.start.filter(|&start| Some(start) <= state.at)
}

fn moment(session: u64, at: i64) -> Place {
    Place { session, at, states_before: 0 }
}
