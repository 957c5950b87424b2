//! The timestamp reader agrees with chrono.

#![no_main]

#[path = "../../tests/common/oracle.rs"]
mod oracle;

use daily_quota::Instant;

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert_eq!(Instant::parse(text).map(Instant::millis), oracle::millis(text));
});
