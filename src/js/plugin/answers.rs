//! Answers in the form they cross in. JavaScript adds the fields that it already holds as written.
//!
//! They are tuples, which cost a third of what objects do. `pkg-template/plugin/answers.ts` names
//! their parts.

use serde::{Serialize, Serializer};

use crate::input::given::MAX_SAFE_INTEGER;
use crate::{DayCount, Entry};

/// A number while JavaScript can hold it exactly, and a string of digits beyond.
pub(super) struct Tokens(u128);

impl Serialize for Tokens {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match u64::try_from(self.0) {
            Ok(tokens @ ..=MAX_SAFE_INTEGER) => serializer.serialize_f64(tokens as f64),
            _ => serializer.collect_str(&self.0),
        }
    }
}

pub(super) fn day(&DayCount { day, count }: &DayCount) -> (f64, f64, Tokens, u32) {
    let (start, resets_at) = (day.start.millis() as f64, day.resets_at.millis() as f64);
    (start, resets_at, Tokens(count.tokens), count.unknown_turns)
}

pub(super) fn entry(entry: &Entry) -> impl Serialize {
    let Entry { quota, count, remaining, spent, orphan, .. } = *entry;
    let today = day(&DayCount { day: entry.day, count });
    (quota as u32, today, remaining as f64, spent, orphan, entry.advisory.as_deref())
}
