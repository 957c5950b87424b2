//! A file of records reads the same in pieces of any size, and as serde_json reads it whole.

#![no_main]

use daily_quota::read::records::RecordFile;
use daily_quota::{Error, Ledger};
use serde_json::Value;

fn read(bytes: &[u8], size: usize) -> Result<usize, Error> {
    let (mut file, mut ledger) = (RecordFile::new("file".into()), <Ledger>::default());
    bytes.chunks(size).try_for_each(|piece| ledger.append(file.feed(piece)))?;
    ledger.append(file.finish())?;
    Ok(ledger.size())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = read(bytes, usize::MAX);
    assert_eq!(read(bytes, 1 + bytes.len() % 7), whole);

    if let (Ok(size), Ok(value)) = (whole, serde_json::from_slice::<Value>(bytes)) {
        assert_eq!(size, value.as_array().map_or(1, Vec::len));
    }
});
