//! The conformance cases, on the core as native Rust.

#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "a test fails by panicking")]

use daily_quota::{
    Day, Entry, Error, Given, Instant, Quotas, RawRecord, Scope, State, Subject, Terms, Unit,
    Written, check_days,
};
use serde::Deserialize;
use serde_json::{Value, json};

fn items(list: &Value) -> impl ExactSizeIterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// Each quota, with the fields that an entry repeats.
fn quotas_in(settings: &Value) -> (Vec<Written>, Vec<Value>) {
    let limits = &settings["launch"]["limits"];
    let levels = [
        (Scope::Account, &limits["tokens"]["daily"]),
        (Scope::Key, &limits["tokens"]["keys"]),
        (Scope::Budget, &limits["budgets"]),
    ];
    let all = levels.into_iter().flat_map(|(scope, level)| {
        level.as_object().into_iter().flatten().map(move |(id, leaf)| {
            let repeated = merged(leaf.clone(), json!({ "scope": scope, "id": id }));
            (Written::new(scope, id, leaf), repeated)
        })
    });
    all.unzip()
}

fn merged(mut first: Value, second: Value) -> Value {
    first.as_object_mut().unwrap().extend(second.as_object().unwrap().clone());
    first
}

/// As the cases write it: a whole number has no point, and a huge one is text.
fn amount_json(amount: u128, unit: Unit) -> Value {
    match unit.number(amount) {
        Some(number) if number.fract() == 0.0 => json!(number as u64),
        Some(number) => json!(number),
        None => json!(amount.to_string()),
    }
}

fn entry_json(entry: &Entry, leaves: &[Value]) -> Value {
    let unit = entry.quota.unit;
    let counted = json!({
        "per": entry.quota.schedule.period().name(),
        "unit": format!("{unit:?}").to_lowercase(),
        "count": amount_json(entry.count, unit),
        "unknownTurns": entry.unknown_turns,
        "extra": amount_json(entry.extra, unit),
        "remaining": amount_json(entry.remaining, unit),
        "state": format!("{:?}", entry.state).to_lowercase(),
        "passed": entry.passed,
        "spent": entry.state == State::Spent,
        "orphan": entry.orphan,
        "dayStart": entry.day_start.to_string(),
        "windowStart": entry.window.start.to_string(),
        "resetsAt": entry.window.resets_at.to_string(),
        "advisory": entry.advisory(),
    });
    merged(leaves[entry.position].clone(), counted)
}

fn history_json((days, leaf): (Vec<Day>, Value)) -> Value {
    let day = |day: Day| {
        json!({
            "dayStart": day.window.start.to_string(),
            "resetsAt": day.window.resets_at.to_string(),
            "count": amount_json(day.count, day.unit),
            "unknownTurns": day.unknown_turns,
        })
    };
    merged(leaf, json!({ "days": Value::from_iter(days.into_iter().map(day)) }))
}

fn answer(call: &str, input: &Value) -> Result<Value, Error> {
    let (written, leaves) = quotas_in(&input["settings"]);
    let lineages: Option<Vec<Vec<Given>>> = (input.get("lineages"))
        .map(|lineages| items(lineages).map(|ids| items(ids).map(Given::from).collect()).collect());
    let quotas = Quotas::check(&written, lineages.as_deref())?;
    let subject = input.get("subject").map(|one| Subject::read(&one.into())).transpose()?;
    let now = Instant::check(&(&input["now"]).into(), "now")?;
    let until = input.get("until").map(|until| Instant::check(&until.into(), "until"));
    let terms = Terms { until: until.transpose()?, ..now.into() };
    let records = items(&input["records"]).map(|record| RawRecord::deserialize(record).unwrap());

    if call == "history" {
        let histories = quotas.history(check_days(&(&input["days"]).into())?, records, terms)?;
        return Ok(histories.into_iter().zip(leaves).map(history_json).collect());
    }
    if call == "report" {
        let entries = quotas.report(subject.as_ref(), records, terms)?;
        return Ok(entries.iter().map(|one| entry_json(one, &leaves)).collect());
    }
    Ok(quotas.may_launch(&subject.unwrap(), records, terms)?.map_or(Value::Null, |spent| {
        let words = json!({ "code": "quota_exceeded", "message": spent.refusal() });
        merged(entry_json(&spent, &leaves), words)
    }))
}

/// A case lists only the fields that it is about.
fn conforms(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| conforms(a, b))
        }
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().all(|(name, value)| actual.get(name) == Some(value))
        }
        _ => actual == expected,
    }
}

#[test]
fn every_typed_case_conforms() {
    let cases: Value = serde_json::from_str(include_str!("cases/conformance.json")).unwrap();
    let typed: Vec<_> = items(&cases).filter(|case| case["javascriptOnly"] != true).collect();
    assert!(typed.len() > 150);
    for case in typed {
        match answer(case["call"].as_str().unwrap(), &case["input"]) {
            Ok(actual) => {
                let expected = case.get("answer");
                assert!(expected.is_some_and(|one| conforms(&actual, one)), "{case}: {actual}");
            }
            Err(error) => assert_eq!(case["error"], error.code.as_str(), "{}", case["name"]),
        }
    }
}
