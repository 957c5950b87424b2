//! Which sightings are one response, and which of them tells it best.

use rustc_hash::FxHashMap;

use super::findings::{Findings, Kind, Place, Sighting};

/// One response, or the estimate of one compaction.
pub(super) struct Response<'a> {
    pub best: &'a Sighting,
    /// Which of the findings it came from.
    pub part: usize,
    /// Everywhere that it was seen.
    pub places: Vec<Place>,
}

/// The responses, oldest first.
pub(super) fn responses(parts: &[Findings]) -> Vec<Response<'_>> {
    let mut all: Vec<_> = (parts.iter().enumerate())
        .flat_map(|(part, findings)| findings.sightings.iter().map(move |seen| (seen, part)))
        .collect();
    all.sort();
    let mut sets = Sets((0..all.len()).collect());
    let sightings = || all.iter().map(|&(seen, _)| seen).enumerate();

    let mut first_with = FxHashMap::default();
    first_with.reserve(2 * all.len());
    for (index, seen) in sightings() {
        for key in [seen.call].into_iter().chain(seen.line) {
            sets.unite(index, *first_with.entry(key).or_insert(index));
        }
    }
    let mut originals: FxHashMap<u64, (usize, &Sighting)> = FxHashMap::default();
    for (index, seen) in sightings() {
        let original = originals.entry(seen.inputs).or_insert((index, seen));
        if standing(seen) < standing(original.1) {
            *original = (index, seen);
        }
    }
    for (index, seen) in sightings() {
        if let Some(&(other, original)) = originals.get(&seen.inputs)
            && repeats(seen, original)
        {
            sets.unite(index, other);
        }
    }

    let mut by_set: Vec<_> =
        all.iter().enumerate().map(|(i, &seen)| (sets.find(i), seen)).collect();
    by_set.sort_by_key(|&(set, _)| set);
    let mut responses: Vec<_> = by_set.chunk_by(|a, b| a.0 == b.0).filter_map(response).collect();
    responses.sort_by_key(|Response { best, .. }| (best.place.at, best.id.as_deref()));
    responses
}

/// Of the sightings with one id and the same inputs, the lowest is taken for the original.
fn standing(seen: &Sighting) -> (Kind, bool) {
    (seen.kind, !seen.has_request_id)
}

/// Whether a sighting is a copy of the original under another request, or under none.
fn repeats(seen: &Sighting, original: &Sighting) -> bool {
    let is_lesser = standing(seen) > standing(original);
    // Behind a relay, a subagent's own response may happen to have the id and inputs of another.
    let is_own = seen.kind != Kind::Wrapped && seen.has_own_prompt && !original.has_request_id;
    is_lesser && !is_own
}

/// The main chain wins over its replay. Otherwise the largest total does, then the earliest.
fn response<'a>(set: &[(usize, (&'a Sighting, usize))]) -> Option<Response<'a>> {
    let sightings = || set.iter().map(|&(_, seen)| seen).rev();
    let fullness = |&(seen, _): &(&Sighting, usize)| seen.fullness();
    let fullest = sightings().max_by_key(fullness)?;
    let replayed =
        |(seen, _): &(&Sighting, _)| seen.kind == Kind::Main && seen.inputs == fullest.0.inputs;
    let (best, part) = sightings().filter(replayed).max_by_key(fullness).unwrap_or(fullest);
    Some(Response { best, part, places: sightings().map(|(seen, _)| seen.place).collect() })
}

/// Disjoint sets of indices, each named by its lowest.
struct Sets(Vec<usize>);

impl Sets {
    fn find(&mut self, mut index: usize) -> usize {
        while let Some(&parent) = self.0.get(index).filter(|&&parent| parent != index) {
            let above = self.0.get(parent).copied().unwrap_or(parent);
            self.point(index, above);
            index = above;
        }
        index
    }

    fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.point(a.max(b), a.min(b));
    }

    fn point(&mut self, index: usize, parent: usize) {
        if let Some(slot) = self.0.get_mut(index) {
            *slot = parent;
        }
    }
}
