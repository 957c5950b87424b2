//! What a request is billed for.

use std::array;
use std::iter::Sum;

use serde::{Deserialize, Serialize};

/// Input, output, cache writes and cache reads, which are tokens and never overlap. Then the part
/// of the cache writes that is kept for an hour, and web searches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Amounts(pub [u64; 6]);

/// One call to a model. Its prompt sets its price, so requests are priced one by one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Request {
    /// As the transcript names it.
    pub model: Box<str>,
    /// Whether it ran in fast mode, which costs more.
    pub is_fast: bool,
    /// What it used.
    pub amounts: Amounts,
}

pub(super) const UNKNOWN_MODEL: &str = "unknown";

impl Amounts {
    /// The four kinds of token together.
    pub fn tokens(self) -> u64 {
        self.0.into_iter().take(4).fold(0, u64::saturating_add)
    }

    pub(super) fn is_zero(self) -> bool {
        self == Self::default()
    }

    /// What each amount has beyond the other's.
    pub(super) fn beyond(self, other: Self) -> Self {
        self.pairwise(other, u64::saturating_sub)
    }

    pub(super) fn at_most(self, other: Self) -> Self {
        self.pairwise(other, u64::min)
    }

    fn pairwise(self, other: Self, combine: fn(u64, u64) -> u64) -> Self {
        let mut pairs = self.0.into_iter().zip(other.0);
        Self(array::from_fn(|_| pairs.next().map_or(0, |(a, b)| combine(a, b))))
    }
}

impl Sum for Amounts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, next| sum.pairwise(next, u64::saturating_add))
    }
}

pub(super) fn total<'a>(requests: impl IntoIterator<Item = &'a Request>) -> Amounts {
    requests.into_iter().map(|request| request.amounts).sum()
}
