//! The timestamp and key readers, against chrono and the standard library.

#![cfg(not(target_arch = "wasm32"))]

use daily_quota::{Instant, KeyId};

#[path = "common/oracle.rs"]
mod oracle;

#[test]
fn every_single_byte_change_reads_as_chrono_reads_it() {
    let samples = [
        "2024-02-29T23:59:59.999Z",
        "0000-01-01t00:00:00+23:59",
        "9999-12-31 19:50:50.1-00:30",
        "1969-12-31T23:59:59.12z",
        "2100-02-28T09:09:09.1234567891+05:30",
    ];
    for sample in samples {
        assert!(Instant::parse(sample).is_some());
        for position in 0..sample.len() {
            let (before, after) = sample.split_at(position);
            let edits = (0..=255_u8).map(char::from).flat_map(|c| {
                [format!("{before}{c}{}", &after[1..]), format!("{before}{c}{after}")]
            });
            for text in edits.chain([before.to_owned(), format!("{before}{}", &after[1..])]) {
                assert_eq!(
                    Instant::parse(&text).map(Instant::millis),
                    oracle::millis(&text),
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn a_good_start_and_a_good_end_do_not_excuse_what_is_between() {
    for text in ["2026-01-01T00:00:00:00.000Z", "2026-01-01T00:00:00+05:30.000Z"] {
        assert_eq!((Instant::parse(text), oracle::millis(text)), (None, None), "{text}");
    }
}

#[test]
fn a_timestamp_may_be_as_long_as_a_name() {
    let of_length = |length: usize| format!("2026-01-01T00:00:00.{}Z", "0".repeat(length - 21));
    assert!(Instant::parse(&of_length(1024)).is_some());
    assert!(Instant::parse(&of_length(1025)).is_none());
}

#[test]
fn key_ids_are_equal_exactly_when_their_digits_are() {
    for position in 0..12 {
        let with = |byte| {
            let mut text = *b"0123456789aB";
            text[position] = byte;
            KeyId::parse(&text)
        };
        for a in 0..=255_u8 {
            assert_eq!(with(a).is_some(), a.is_ascii_hexdigit());
            for b in *b"0123456789abcdefABCDEF" {
                assert_eq!(with(a) == with(b), a.eq_ignore_ascii_case(&b));
            }
        }
    }
}
