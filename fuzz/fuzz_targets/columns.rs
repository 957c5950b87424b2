//! Any columns decode without a panic, up to the first bad row, and a row's amounts are its own.

#![no_main]

use daily_quota::columns::Columns;
use daily_quota::{KeyId, Usage};

libfuzzer_sys::fuzz_target!(|input: (Vec<[i8; 9]>, Vec<f64>, &[u8])| {
    let (small, spilled, text) = input;
    let widen = |cell| if cell == i8::MAX { i32::MAX } else { i32::from(cell) };
    let rows: Vec<_> = small.into_iter().map(|row| row.map(widen)).collect();
    let mut records = Vec::new();
    let columns = Columns { rows: rows.as_flattened(), spilled: &spilled, text };
    let outcome =
        columns.decode(|text| KeyId::parse(text).map(Some), |record| records.push(record));

    assert_eq!(records.len(), outcome.err().map_or(rows.len(), |fault| fault.row));
    for (record, row) in records.iter().zip(&rows) {
        let amounts: Result<u64, _> = row[5..].iter().map(|&cell| u64::try_from(cell)).sum();
        match (&record.usage, amounts) {
            (Usage::Tokens(tokens), Ok(sum)) => assert_eq!((*tokens, row[0]), (sum, 0)),
            (Usage::Tokens(tokens), Err(_)) => assert!(*tokens < 1 << 55),
            (Usage::Unknown(_), _) => assert_eq!(row[0], 1),
        }
    }
});
