//! A transcript reads the same in pieces of any size and when it is resumed anywhere, and a usage
//! line is never dropped in silence.

#![no_main]

use daily_quota::Error;
use daily_quota::read::claude_code::{Bill, Scan, Scanner};
use serde_json::Value;

fn scan(mut scanner: Scanner, bytes: &[u8], size: usize) -> Result<Scan, Error> {
    bytes.chunks(size).try_for_each(|piece| scanner.feed(piece))?;
    scanner.finish()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let start = || Scanner::new(String::new());
    let whole = scan(start(), bytes, usize::MAX);
    assert_eq!(scan(start(), bytes, 1 + bytes.len() % 7), whole);
    let Ok(whole) = whole else { return };

    let half = scan(start(), &bytes[..bytes.len() / 2], usize::MAX).unwrap().cursor;
    let rest = &bytes[half.offset as usize..];
    let resumed = scan(Scanner::resume(String::new(), half), rest, usize::MAX).unwrap();
    assert_eq!((&resumed.cursor, &resumed.unreadable), (&whole.cursor, &whole.unreadable));

    let parts = [whole.findings];
    let bill = Bill::of(&parts);
    let mut lines = bytes.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice::<Value>);
    let has_output = |line: Value| {
        line["type"] == "assistant" && line["message"]["usage"]["output_tokens"].as_u64() > Some(0)
    };
    if lines.any(has_output) {
        assert!(!bill.items.is_empty() || !whole.unreadable.is_empty());
    }
});
