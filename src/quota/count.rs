//! What a stretch of time holds.

use std::iter::Sum;
use std::ops::{Add, Sub};

/// Some records, summed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// Known tokens.
    pub tokens: u128,
    /// Their cost, in billionths of a dollar.
    pub cost: u128,
    /// How many records have tokens and no cost.
    pub unpriced: u32,
    /// Distinct unknown turns. They are counted for the whole stretch, and never summed from parts.
    pub unknown_turns: u32,
}

/// It would take 2^68 records for an amount to wrap, and checking would slow every one of them.
impl Add for Count {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            tokens: self.tokens.wrapping_add(other.tokens),
            cost: self.cost.wrapping_add(other.cost),
            unpriced: self.unpriced.wrapping_add(other.unpriced),
            ..self
        }
    }
}

impl Sub for Count {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let (tokens, cost) = (self.tokens - other.tokens, self.cost - other.cost);
        Self { tokens, cost, unpriced: self.unpriced - other.unpriced, ..self }
    }
}

impl Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), Add::add)
    }
}
