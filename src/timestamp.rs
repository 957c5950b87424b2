//! RFC 3339 text to an instant.
//!
//! Every record passes through here, and chrono's general parser would take most of a call's time.
//! So this reads the digits itself, eight at a time, and leaves the calendar to chrono.

use chrono::NaiveDate;

use crate::instant::Instant;
use crate::limits;

/// Reads timestamps. It remembers the last date, which neighbouring records mostly share.
pub(crate) struct TimestampReader {
    date: [u8; 10],
    midnight: i64,
}

impl Default for TimestampReader {
    fn default() -> Self {
        Self { date: *b"1970-01-01", midnight: 0 }
    }
}

impl TimestampReader {
    #[inline(always)]
    pub(crate) fn read(&mut self, text: &[u8]) -> Option<Instant> {
        let (date, rest) = text.split_first_chunk::<10>()?;
        let [b'T' | b't' | b' ', rest @ ..] = rest else { return None };
        let (time, rest) = rest.split_first_chunk::<8>()?;
        if *date != self.date {
            *self = Self { midnight: midnight(date)?, date: *date };
        }
        let past_second = match *rest {
            // The layout of `toISOString`.
            [b'.', a, b, c, b'Z'] => number([a, b, c])?,
            _ if text.len() > limits::NAME_LENGTH => return None,
            _ => fraction_less_offset(rest)?,
        };
        let time = seconds_of_day(*time)?.wrapping_mul(1000).wrapping_add(past_second);
        Some(Instant(self.midnight.wrapping_add(i64::from(time))))
    }
}

#[cold]
fn midnight(date: &[u8; 10]) -> Option<i64> {
    let [y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1] = *date else { return None };
    let (month, day) = (number([m0, m1])?.unsigned_abs(), number([d0, d1])?.unsigned_abs());
    let date = NaiveDate::from_ymd_opt(number([y0, y1, y2, y3])?, month, day)?;
    Some(i64::from(date.to_epoch_days()) * 86_400_000)
}

/// `HH:MM:SS`. A leap second is refused, as `Date.parse` refuses it.
#[inline(always)]
fn seconds_of_day(time: [u8; 8]) -> Option<i32> {
    const HIGH_BITS: u64 = u64::from_le_bytes([0x80; 8]);
    // Added to a byte, this sets its high bit if it is above 9, or above 0 where a colon belongs.
    const HEADROOM: u64 = u64::from_le_bytes([0x76, 0x76, 0x7f, 0x76, 0x76, 0x7f, 0x76, 0x76]);

    let digits = u64::from_le_bytes(time) ^ u64::from_le_bytes(*b"00:00:00");
    if (digits | digits.wrapping_add(HEADROOM)) & HIGH_BITS != 0 {
        return None;
    }
    let pairs = digits.wrapping_mul(10).wrapping_add(digits >> 8);
    let [hour, _, _, minute, _, _, second, _] = pairs.to_le_bytes();
    let (hour, minute, second) = (i32::from(hour), i32::from(minute), i32::from(second));
    (hour < 24 && minute < 60 && second < 60).then_some(hour * 3600 + minute * 60 + second)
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
