//! The id of a model key.

use std::num::NonZeroU64;

use crate::given::Given;

pub(crate) const A_KEY_ID: &str = "a key id of 12 hex digits";

/// Set in every id, so that `Option<KeyId>` needs no more room than the id.
const PRESENT: u64 = 1 << 48;

/// Twelve hex digits, whatever their letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyId(NonZeroU64);

impl KeyId {
    /// From exactly twelve hex digits.
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let text: &[u8; 12] = text.try_into().ok()?;
        let (mut id, mut seen) = (0, 0);
        for &byte in text {
            let digit = HEX_DIGITS.get(usize::from(byte)).copied().unwrap_or(NOT_HEX);
            id = id << 4 | u64::from(digit);
            seen |= digit;
        }
        NonZeroU64::new(id | PRESENT).filter(|_| seen != NOT_HEX).map(Self)
    }

    pub(crate) fn read(given: &Given) -> Option<Self> {
        Self::parse(given.text()?.as_bytes())
    }
}

const NOT_HEX: u8 = 0xff;

/// A table, because branching on digit or letter is mispredicted on random ids.
#[expect(clippy::indexing_slicing, reason = "evaluated at compile time")]
static HEX_DIGITS: [u8; 256] = {
    let mut table = [NOT_HEX; 256];
    let mut byte = 0;
    while byte < table.len() {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            table[byte] = digit as u8;
        }
        byte += 1;
    }
    table
};
