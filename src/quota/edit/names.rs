//! Which quota an id in a write stands for.

use rustc_hash::FxHashMap;

use crate::quota::key::KeyId;
use crate::quota::written::{Scope, Written};

/// What makes two ids the same quota: a key id has one name in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name<'a> {
    Spelled(Scope, &'a str),
    Key(KeyId),
}

impl<'a> Name<'a> {
    pub fn of(scope: Scope, id: &'a str) -> Self {
        let key = KeyId::parse(id.as_bytes()).filter(|_| scope == Scope::Key);
        key.map_or(Self::Spelled(scope, id), Self::Key)
    }
}

/// Finds a document's quotas by id, whether or not they are valid.
#[derive(Debug)]
pub struct Names<'a>(FxHashMap<Name<'a>, usize>);

impl<'a> Names<'a> {
    /// Indexes these quotas.
    pub fn new(quotas: &'a [Written]) -> Self {
        let mut positions = FxHashMap::default();
        for (position, Written { scope, id, .. }) in quotas.iter().enumerate() {
            positions.insert(Name::Spelled(*scope, id), position);
            positions.entry(Name::of(*scope, id)).or_insert(position);
        }
        Self(positions)
    }

    /// The exact spelling comes first, so that one of two leaves for a key can be removed.
    pub fn position(&self, scope: Scope, id: &'a str) -> Option<usize> {
        self.0.get(&Name::Spelled(scope, id)).or_else(|| self.0.get(&Name::of(scope, id))).copied()
    }
}
