//! Any records give the same counts, or the same error, in a list and in a ledger.

#![no_main]

use daily_quota::{Batch, Entry, Instant, Ledger, Quotas, RawRecord, Scope, Written};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(records) = serde_json::from_slice::<Vec<RawRecord>>(bytes) else { return };
    let since = "1970-01-01T00:00:00Z";
    let leaf = json!({ "limit": 100, "since": since, "reset": "00:00", "timeZone": "UTC" });
    let written = [(Scope::Account, "lab"), (Scope::Key, "0a1b2c3d4e5f")];
    let quotas =
        Quotas::check(&written.map(|(scope, id)| Written::new(scope, id, &leaf)), Some(&[]));
    let (quotas, now) = (quotas.unwrap(), Instant::parse("2026-01-01T12:00:00Z").unwrap());

    let mut ledger = <Ledger>::default();
    _ = ledger.append(Batch::check(&records));
    let counts = |entries: Vec<Entry>| -> Vec<_> {
        entries.iter().map(|entry| (entry.count, entry.unknown_turns)).collect()
    };
    let (listed, kept) =
        (quotas.report(None, &records, now), quotas.report(None, &mut ledger, now));
    assert_eq!(listed.map(counts), kept.map(counts));
});
