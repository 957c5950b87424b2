//! The id of a model key.

use std::fmt::{self, Write};
use std::num::NonZeroU64;

use crate::input::given::Given;

pub(crate) const A_KEY_ID: &str = "a key id of 12 hex digits";

/// Twelve hex digits, whatever their letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyId(NonZeroU64);

impl KeyId {
    /// From exactly twelve hex digits.
    #[inline(always)]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let text: &[u8; 12] = text.try_into().ok()?;
        let (head, tail) = (nibbles(*text.first_chunk()?)?, nibbles(*text.last_chunk()?)?);
        // The halves share four digits, so one bit of that overlap can be spent on being non-zero.
        NonZeroU64::new(head | tail << 4 | 0x10).map(Self)
    }

    /// A number that no other key has.
    pub fn bits(self) -> u64 {
        self.0.get()
    }

    pub(crate) fn read(given: &Given) -> Option<Self> {
        Self::parse(given.text()?.as_bytes())
    }
}

/// In lower case.
impl fmt::Display for KeyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.bits().to_le_bytes();
        let (head, tail) =
            (bytes.iter().map(|it| it & 0xf), bytes.iter().skip(4).map(|it| it >> 4));
        let mut digits = head.chain(tail).filter_map(|nibble| char::from_digit(nibble.into(), 16));
        digits.try_for_each(|digit| f.write_char(digit))
    }
}

/// Eight hex digits at once, each as its value in its own byte. A branch on each being a digit or
/// a letter would be mispredicted on every record.
#[inline(always)]
fn nibbles(digits: [u8; 8]) -> Option<u64> {
    const fn each(byte: u8) -> u64 {
        u64::from_le_bytes([byte; 8])
    }
    /// Sets the high bit of each ASCII byte that is from `low` to `high`.
    const fn within(bytes: u64, low: u8, high: u8) -> u64 {
        bytes.wrapping_add(each(0x80 - low)) & !bytes.wrapping_add(each(0x7f - high)) & each(0x80)
    }
    let bytes = u64::from_le_bytes(digits);
    let letters = within(bytes | each(0x20), b'a', b'f');
    let is_hex = (within(bytes, b'0', b'9') | letters) & !bytes == each(0x80);
    is_hex.then_some((bytes & each(0xf)).wrapping_add((letters >> 7).wrapping_mul(9)))
}
