//! The `since` that a new key quota takes over, so that it keeps its agent's count.

use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::names::Name;
use crate::input::error::Error;
use crate::quota::leaf;
use crate::quota::lineage::Lineages;
use crate::quota::written::Written;
use crate::time::instant::Instant;

/// Gives each new key quota the earliest `since` among the old ones in its lineage.
pub(super) fn hand_on(
    old: &[Written],
    drafts: &mut [Draft],
    lineages: &Lineages,
) -> Result<(), Error> {
    let lineage_of = |written: &Written| match Name::of(written.scope, &written.id) {
        Name::Key(key) => lineages.holding(key)?.first().copied(),
        Name::Spelled(..) => None,
    };
    let heirs = drafts.iter_mut().filter(|draft| draft.is_new && !draft.is_reset);
    let heirs: Vec<_> =
        heirs.filter_map(|draft| Some((lineage_of(&draft.written)?, draft))).collect();
    let mut earliest: FxHashMap<_, _> =
        heirs.iter().map(|(first, _)| (*first, Instant::END)).collect();
    for written in old {
        if let Some(earliest) = lineage_of(written).and_then(|first| earliest.get_mut(&first)) {
            // Passing over a broken `since` would restart the count that is being handed on.
            *earliest = leaf::since(written)?.min(*earliest);
        }
    }
    for (first, heir) in heirs {
        if let Some(&since) = earliest.get(&first).filter(|&&since| since != Instant::END) {
            heir.count_since(since);
        }
    }
    Ok(())
}
