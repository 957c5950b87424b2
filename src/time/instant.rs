//! A point in time, to the millisecond.

use std::fmt;
use std::ops::RangeInclusive;

use chrono::{DateTime, Timelike};

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::time::timestamp::{TimestampReader, with_full_offset};

pub(crate) const AN_INSTANT: &str =
    "a real date and time with an offset, such as \"2026-03-08T09:30:00Z\"";

/// The years 0000 to 9999, which are the ones that RFC 3339 can spell.
const SUPPORTED: RangeInclusive<f64> = -62_167_219_200_000.0..=253_402_300_799_999.0;

/// Milliseconds since 1970-01-01T00:00:00Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instant(pub(crate) i64);

impl Instant {
    /// Earlier than every real instant.
    pub(crate) const BEGINNING: Self = Self(i64::MIN);
    /// Later than every real instant.
    pub(crate) const END: Self = Self(i64::MAX);

    /// From whole epoch milliseconds in the years 0000 to 9999.
    pub fn from_millis(millis: f64) -> Option<Self> {
        let whole = millis as i64;
        (whole as f64 == millis && SUPPORTED.contains(&millis)).then_some(Self(whole))
    }

    /// From RFC 3339 text, whose offset may be `+0530` or `+05` too. Digits finer than a
    /// millisecond are cut off.
    pub fn parse(text: &str) -> Option<Self> {
        let read = |text: &str| TimestampReader::default().read(text.as_bytes()).map(Self);
        read(text).or_else(|| read(&with_full_offset(text)?))
    }

    /// The first instant that is left out by `until`.
    pub(crate) fn after(until: Option<Self>) -> Self {
        until.map_or(Self::END, |until| until.plus_millis(1))
    }

    /// Checks text or a `Date` that stands at `path`.
    pub fn check(given: &Given, path: &str) -> Result<Self, Error> {
        Self::read(given).ok_or_else(|| Error::unexpected(Code::BadTime, path, given, AN_INSTANT))
    }

    /// Like [`check`](Self::check), for a clock's reading, which may also be epoch milliseconds.
    pub fn check_clock(given: &Given, path: &str) -> Result<Self, Error> {
        let Given::Number(millis) = given else { return Self::check(given, path) };
        let expected = "whole epoch milliseconds in the years 0000 to 9999";
        Self::from_millis(*millis)
            .ok_or_else(|| Error::unexpected(Code::BadTime, path, given, expected))
    }

    pub(crate) fn read(given: &Given) -> Option<Self> {
        match given {
            Given::Text(text) => Self::parse(text),
            Given::Date(millis) => Self::from_millis(*millis),
            _ => None,
        }
    }

    /// Epoch milliseconds.
    pub fn millis(self) -> i64 {
        self.0
    }

    pub(crate) fn plus_millis(self, millis: i64) -> Self {
        Self(self.0.saturating_add(millis))
    }
}

/// As `toISOString` writes the years 0000 to 9999.
impl fmt::Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let utc = DateTime::from_timestamp_millis(self.0).unwrap_or_default();
        let time = utc.time().with_nanosecond(0).unwrap_or_default();
        write!(f, "{}T{time}.{:03}Z", utc.date_naive(), utc.timestamp_subsec_millis())
    }
}
