//! A transcript reads the same in pieces of any size, and a usage line is never dropped in silence.

#![no_main]

use daily_quota::Error;
use daily_quota::read::claude_code::{Response, Transcripts};
use serde_json::Value;

fn read(bytes: &[u8], size: usize) -> Result<(Vec<Response>, Vec<usize>), Error> {
    let mut transcripts = Transcripts::default();
    bytes.chunks(size).try_for_each(|piece| transcripts.feed(piece))?;
    let unreadable = transcripts.close()?;
    Ok((transcripts.responses().into_iter().map(|(_, response)| *response).collect(), unreadable))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = read(bytes, usize::MAX);
    assert_eq!(read(bytes, 1 + bytes.len() % 7), whole);

    let mut lines = bytes.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice::<Value>);
    if lines.any(|line| line["message"]["usage"].is_object()) {
        assert_ne!(whole, Ok((vec![], vec![])));
    }
});
