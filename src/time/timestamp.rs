//! RFC 3339 text to epoch milliseconds.
//!
//! Every record passes through here, and chrono's general parser would take most of a call's time.
//! So this reads the digits itself, eight at a time, and leaves the calendar to chrono.

use chrono::NaiveDate;

use crate::input::limits;

/// Reads timestamps. It remembers the last date, which neighbouring records mostly share.
pub(crate) struct TimestampReader {
    /// `YYYY-MM-DDT`, as its first and its last eight bytes.
    date: (u64, u64),
    midnight: i64,
}

impl Default for TimestampReader {
    fn default() -> Self {
        Self { date: (word(b"1970-01-"), word(b"0-01-01T")), midnight: 0 }
    }
}

impl TimestampReader {
    #[inline(always)]
    pub(crate) fn read(&mut self, text: &[u8]) -> Option<i64> {
        let (date, rest) = text.split_first_chunk::<11>()?;
        let (time, rest) = rest.split_first_chunk::<8>()?;
        let words = (word(date.first_chunk()?), word(date.last_chunk()?));
        if words != self.date {
            *self = Self { midnight: midnight(date)?, date: words };
        }
        let past_second = match text.last_chunk().and_then(iso_millis) {
            Some(millis) if rest.len() == 5 => millis,
            _ if text.len() > limits::NAME_LENGTH => return None,
            _ => fraction_less_offset(rest)?,
        };
        let time = seconds_of_day(time)?.wrapping_mul(1000).wrapping_add(past_second);
        Some(self.midnight.wrapping_add(i64::from(time)))
    }
}

/// The text with its offset as RFC 3339 spells it, if that is `+0530` or `+05`, as `date +%z` and
/// PostgreSQL write.
pub(crate) fn with_full_offset(text: &str) -> Option<String> {
    match *text.as_bytes() {
        [.., b'+' | b'-', _, _] if text.len() > 19 => Some(format!("{text}:00")),
        [.., b'+' | b'-', _, _, b'0'..=b'9', b'0'..=b'9'] => text
            .split_at_checked(text.len() - 2)
            .map(|(hours, minutes)| format!("{hours}:{minutes}")),
        _ => None,
    }
}

#[cold]
fn midnight(date: &[u8; 11]) -> Option<i64> {
    let [y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1, b'T' | b't' | b' '] = *date else {
        return None;
    };
    let (month, day) = (number([m0, m1])?.unsigned_abs(), number([d0, d1])?.unsigned_abs());
    let date = NaiveDate::from_ymd_opt(number([y0, y1, y2, y3])?, month, day)?;
    Some(i64::from(date.to_epoch_days()) * 86_400_000)
}

/// A leap second is refused, as `Date.parse` refuses it.
#[inline(always)]
fn seconds_of_day(time: &[u8; 8]) -> Option<i32> {
    let [hour, _, _, minute, _, _, second, _] = pairs(digits(time, b"00:00:00", b"29:59:59")?);
    (hour < 24).then_some(i32::from(hour) * 3600 + i32::from(minute) * 60 + i32::from(second))
}

/// The end of a timestamp in the layout of `toISOString`.
#[inline(always)]
fn iso_millis(end: &[u8; 8]) -> Option<i32> {
    let digits = digits(end, b":00.000Z", b":59.999Z")?;
    let ([.., tens, _, _, _], [.., ones, _]) = (pairs(digits), digits.to_le_bytes());
    Some(i32::from(tens) * 10 + i32::from(ones))
}

/// Each byte less its `lowest`, if none is past its `highest`. The two may differ only at a `0`.
#[inline(always)]
fn digits(text: &[u8; 8], lowest: &[u8; 8], highest: &[u8; 8]) -> Option<u64> {
    let digits = word(text) ^ word(lowest);
    // Added to a byte that is too large, this sets its high bit.
    let headroom = word(&[0x7f; 8]) ^ word(lowest) ^ word(highest);
    ((digits | digits.wrapping_add(headroom)) & word(&[0x80; 8]) == 0).then_some(digits)
}

/// Each digit with the next one, as a number of two digits.
#[inline(always)]
fn pairs(digits: u64) -> [u8; 8] {
    digits.wrapping_mul(10).wrapping_add(digits >> 8).to_le_bytes()
}

#[inline(always)]
const fn word(bytes: &[u8; 8]) -> u64 {
    u64::from_le_bytes(*bytes)
}

/// What follows the seconds, as the milliseconds to add for UTC.
fn fraction_less_offset(text: &[u8]) -> Option<i32> {
    let (fraction, offset_minutes) = match *text {
        [ref fraction @ .., b'Z' | b'z'] => (fraction, 0),
        [ref fraction @ .., b'+', h0, h1, b':', m0, m1] => (fraction, minutes([h0, h1], [m0, m1])?),
        [ref fraction @ .., b'-', h0, h1, b':', m0, m1] => {
            (fraction, -minutes([h0, h1], [m0, m1])?)
        }
        _ => return None,
    };
    let millis = match *fraction {
        [] => 0,
        [b'.', a] => number([a, b'0', b'0'])?,
        [b'.', a, b] => number([a, b, b'0'])?,
        [b'.', a, b, c, ref finer @ ..] if finer.iter().all(u8::is_ascii_digit) => {
            number([a, b, c])?
        }
        _ => return None,
    };
    Some(millis - offset_minutes * 60_000)
}

/// Two digits of hours and two of minutes, from 00:00 to 23:59, as minutes.
pub(crate) fn minutes(hour: [u8; 2], minute: [u8; 2]) -> Option<i32> {
    let (hour, minute) = (number(hour)?, number(minute)?);
    (hour < 24 && minute < 60).then_some(hour * 60 + minute)
}

#[inline(always)]
fn number<const DIGITS: usize>(digits: [u8; DIGITS]) -> Option<i32> {
    let (mut value, mut all_digits) = (0_i32, true);
    for digit in digits {
        all_digits &= digit.is_ascii_digit();
        value = value.wrapping_mul(10).wrapping_add(i32::from(digit & 0xf));
    }
    all_digits.then_some(value)
}
