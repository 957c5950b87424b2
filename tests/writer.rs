//! The settings writer: what each write sets, and what it refuses.

#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use daily_quota::{Code, Given, Instant, Operation, Scope, Write, Written};
use serde_json::{Value, json};

const OLD: &str = "2026-01-01T00:00:00.000Z";
const NOW: &str = "2026-06-10T18:00:00.000Z";
const A: &str = "aaaaaaaaaaaa";
const B: &str = "bbbbbbbbbbbb";
const OTHER_AGENTS: &str = "cccccccccccc";
const ORPHAN: &str = "dddddddddddd";

fn change(fields: Value) -> Operation {
    Operation::Change((&fields).into())
}

fn add() -> Operation {
    change(json!({ "limit": 1, "reset": "00:00", "timeZone": "UTC" }))
}

fn to(id: &str) -> Operation {
    Operation::Move { to: id.into(), is_forced: false }
}

/// Each touched quota's id, with its new `since`, "kept" or "removed".
fn write(steps: &[(Scope, &str, Operation)]) -> Result<Vec<String>, Code> {
    let leaf = json!({ "limit": 100, "since": OLD, "reset": "05:00", "timeZone": "UTC" });
    let old = [(Scope::Account, "lab"), (Scope::Account, "ops"), (Scope::Key, A)];
    let old = old.map(|(scope, id)| Written::new(scope, id, &leaf));
    let mut write = Write::new(&old, Some("lab"), Instant::parse(NOW).unwrap());
    let applied = steps.iter().try_for_each(|(scope, id, step)| write.apply(*scope, id, step));
    let lineages = [vec![A.into(), B.into()], vec![OTHER_AGENTS.into()]];
    let edits = applied.and_then(|()| write.finish(&lineages)).map_err(|error| error.code)?;
    let since = |fields: Vec<(&str, Given)>| match fields.iter().find(|(name, _)| *name == "since")
    {
        Some((_, Given::Text(since))) => since.clone(),
        _ => "kept".into(),
    };
    let outcome = |fields: Option<_>| fields.map_or("removed".into(), since);
    Ok(edits.into_iter().map(|edit| format!("{} {}", edit.id, outcome(edit.fields))).collect())
}

#[test]
fn an_edit_keeps_since_and_a_reset_or_a_new_quota_sets_now() {
    let steps = [
        (Scope::Account, "lab", change(json!({ "limit": 7 }))),
        (Scope::Account, "new", add()),
        (Scope::Key, "AAAAAAAAAAAA", Operation::Reset),
    ];
    assert_eq!(
        write(&steps).unwrap(),
        ["lab kept".into(), format!("new {NOW}"), format!("{A} {NOW}")]
    );
}

#[test]
fn a_key_quota_keeps_its_count_within_its_lineage_only() {
    for (id, since) in [(B, OLD), (OTHER_AGENTS, NOW)] {
        let expected = [format!("{A} removed"), format!("{id} {since}")];
        assert_eq!(write(&[(Scope::Key, A, to(id))]).unwrap(), expected);
        let by_changes = [(Scope::Key, A, change(Value::Null)), (Scope::Key, id, add())];
        assert_eq!(write(&by_changes).unwrap(), expected);
    }
    let reset = [(Scope::Key, B, add()), (Scope::Key, B, Operation::Reset)];
    assert_eq!(write(&reset).unwrap(), [format!("{B} {NOW}")]);
}

#[test]
fn a_change_may_make_an_orphan_and_a_move_may_not() {
    assert_eq!(write(&[(Scope::Key, ORPHAN, add())]).unwrap(), [format!("{ORPHAN} {NOW}")]);
    assert_eq!(write(&[(Scope::Key, A, to(ORPHAN))]), Err(Code::MoveRefused));
}

#[test]
fn a_bad_write_has_its_own_code() {
    for (scope, id, step, code) in [
        (Scope::Account, "ops", to("lab"), Code::MoveRefused),
        (Scope::Key, A, to("AAAAAAAAAAAA"), Code::MoveRefused),
        (Scope::Account, "lab", to("labb"), Code::MoveRefused),
        (Scope::Account, "*", add(), Code::BadLeaf),
        (Scope::Account, "lab", Operation::Grant(Given::Number(1.0)), Code::BadLeaf),
        (Scope::Key, A, to("short"), Code::BadLeaf),
        (Scope::Account, "none", to("new"), Code::NoSuchQuota),
        (Scope::Account, "none", Operation::Reset, Code::NoSuchQuota),
        (Scope::Account, "none", change(Value::Null), Code::NoSuchQuota),
        (Scope::Account, "lab", change(json!({ "since": NOW })), Code::SinceRefused),
        (Scope::Account, "lab", change(json!({ "timezone": "UTC" })), Code::BadLeaf),
        (Scope::Account, "new", change(json!({ "limit": 1 })), Code::BadLeaf),
    ] {
        assert_eq!(write(&[(scope, id, step.clone())]), Err(code), "{id}: {step:?}");
    }
}
