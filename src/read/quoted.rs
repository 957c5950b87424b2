//! Where a JSON string ends, found many bytes at a time.

use std::borrow::Cow;

use wide::u8x16;

use crate::input::json::Json;

/// A string with its quotes.
pub(super) struct Quoted<'a> {
    source: &'a [u8],
    has_escape: bool,
}

impl<'a> Quoted<'a> {
    #[inline(always)]
    pub fn bytes(self) -> Option<Cow<'a, [u8]>> {
        match self.source {
            [_, inside @ .., _] if !self.has_escape => Some(inside.into()),
            source => unescaped(source).map(Cow::Owned),
        }
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        match self.bytes()? {
            Cow::Borrowed(bytes) => str::from_utf8(bytes).ok().map(Cow::Borrowed),
            Cow::Owned(bytes) => String::from_utf8(bytes).ok().map(Cow::Owned),
        }
    }
}

#[cold]
fn unescaped(source: &[u8]) -> Option<Vec<u8>> {
    serde_json::from_slice::<Json>(source).ok()?.text().map(Into::into)
}

/// Splits off the string that `bytes` start with, unless it is cut or has a control character.
#[inline(always)]
pub(super) fn quoted(bytes: &[u8]) -> Option<(Quoted<'_>, &[u8])> {
    let mut end = 1;
    let stops = loop {
        let block = u8x16::from_array(block_at(bytes, end));
        match (may_end(block) | block.simd_eq(u8x16::splat(b'\\'))).to_bitmask() {
            0 => end += 16,
            stops => break stops,
        }
    };
    end += stops.trailing_zeros() as usize;
    let has_escape = *bytes.get(end)? != b'"';
    if has_escape {
        end = unescaped_quote(bytes, end)?;
    }
    let (source, rest) = bytes.split_at_checked(end + 1)?;
    Some((Quoted { source, has_escape }, rest))
}

#[inline(never)]
fn unescaped_quote(bytes: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let blocks: [u8; 64] = block_at(bytes, from);
        let mut stops = blocks.as_chunks().0.iter().rev().fold(0, |later, &block| {
            later << 16 | u64::from(may_end(u8x16::from_array(block)).to_bitmask())
        });
        while stops != 0 {
            let at = from + stops.trailing_zeros() as usize;
            bytes.get(at).filter(|&&byte| byte == b'"')?;
            if !is_escaped_at(bytes, at) {
                return Some(at);
            }
            stops &= stops - 1;
        }
        from += 64;
    }
}

/// Whether an odd number of backslashes comes before the byte at `index`.
pub(super) fn is_escaped_at(bytes: &[u8], index: usize) -> bool {
    let before = bytes.get(..index).unwrap_or_default();
    !before.iter().rev().take_while(|&&byte| byte == b'\\').count().is_multiple_of(2)
}

/// Past the end it has NULs, at which every search stops.
#[inline(always)]
fn block_at<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    let rest = bytes.get(at..).unwrap_or_default();
    rest.first_chunk().copied().unwrap_or_else(|| padded(rest))
}

#[cold]
fn padded<const N: usize>(rest: &[u8]) -> [u8; N] {
    let mut block = [0; N];
    block.iter_mut().zip(rest).for_each(|(to, from)| *to = *from);
    block
}

/// Quotes and control characters. With one bit flipped, a quote is the next byte after those.
#[inline(always)]
fn may_end(block: u8x16) -> u8x16 {
    (block ^ u8x16::splat(2)).simd_le(u8x16::splat(b'"' ^ 2))
}
