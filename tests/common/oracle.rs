//! What a timestamp should read as. The tests and the fuzzer share it.

use chrono::{DateTime, Timelike};

/// chrono's reading, with the two short offsets, and less the leap seconds and the Unicode minus
/// sign that it also takes.
pub fn millis(text: &str) -> Option<i64> {
    let (start, minutes) = text.split_at_checked(text.len().checked_sub(2)?).unwrap_or_default();
    let spellings = [text.to_owned(), format!("{text}:00"), format!("{start}:{minutes}")];
    spellings.iter().find_map(|text| {
        let time = DateTime::parse_from_rfc3339(text).ok()?;
        let is_plain = text.is_ascii() && text.len() <= 1024 && time.nanosecond() < 1_000_000_000;
        is_plain.then(|| time.timestamp_millis())
    })
}
