//! The conformance cases, on the core as native Rust.

#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "a test fails by panicking")]

use daily_quota::{
    Batch, Day, Entry, Error, Given, Instant, Ledger, Quotas, RawRecord, Records, Scope, State,
    Subject, Terms, Unit, Written, check_days,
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
            let repeated = merged(json!({ "scope": scope, "id": id }), leaf.clone());
            (Written::new(scope, id, leaf), repeated)
        })
    });
    all.unzip()
}

fn merged(mut first: Value, second: Value) -> Value {
    first.as_object_mut().unwrap().extend(second.as_object().cloned().unwrap_or_default());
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

fn quotas_of(input: &Value) -> Result<(Quotas, Vec<Value>), Error> {
    let (written, leaves) = quotas_in(&input["settings"]);
    let lineages: Option<Vec<Vec<Given>>> = (input.get("lineages"))
        .map(|lineages| items(lineages).map(|ids| items(ids).map(Given::from).collect()).collect());
    Ok((Quotas::check(&written, lineages.as_deref())?, leaves))
}

fn records_of(input: &Value) -> impl ExactSizeIterator<Item = RawRecord<'_>> {
    items(&input["records"]).map(|record| RawRecord::deserialize(record).unwrap())
}

fn moment(value: &Value) -> Result<Instant, Error> {
    Instant::check_clock(&value.into(), "now")
}

fn answer(case: &Value, records: impl Records<Error = Error>) -> Result<Value, Error> {
    let (call, input) = (&case["call"], &case["input"]);
    let (quotas, leaves) = quotas_of(input)?;
    let subject = || Subject::read(&(&input["subject"]).into());
    let until = input.get("until").map(moment).transpose()?;
    let terms = Terms { until, ..moment(&input["now"])?.into() };

    if call == "history" {
        let histories = quotas.history(check_days(&(&input["days"]).into())?, records, terms)?;
        return Ok(histories.into_iter().zip(leaves).map(history_json).collect());
    }
    if call == "report" {
        let subject = input.get("subject").map(|_| subject()).transpose()?;
        let entries = quotas.report(subject.as_ref(), records, terms)?;
        return Ok(entries.iter().map(|one| entry_json(one, &leaves)).collect());
    }
    Ok(quotas.may_launch(&subject()?, records, terms)?.map_or(Value::Null, |spent| {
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

fn assert_conforms(case: &Value, outcome: Result<Value, Error>) {
    match outcome {
        Ok(actual) => {
            let expected = case.get("answer");
            assert!(expected.is_some_and(|one| conforms(&actual, one)), "{case}: {actual}");
        }
        Err(error) => assert_eq!(case["error"], error.code.as_str(), "{}", case["name"]),
    }
}

/// Rust's types leave no room for a bad document, or for a list that is none.
fn is_typed(case: &Value) -> bool {
    let all =
        |list: &Value, is: fn(&Value) -> bool| list.as_array().is_some_and(|it| it.iter().all(is));
    case["error"] != "bad-settings"
        && all(&case["input"]["records"], Value::is_object)
        && case["input"].get("lineages").is_none_or(|lineages| all(lineages, Value::is_array))
}

fn cases() -> Vec<Value> {
    serde_json::from_str(include_str!("cases/conformance.json")).unwrap()
}

#[test]
fn every_typed_case_conforms() {
    let typed: Vec<_> = cases().into_iter().filter(is_typed).collect();
    assert!(typed.len() > 180);
    for case in &typed {
        assert_conforms(case, answer(case, records_of(&case["input"])));
    }
}

#[test]
fn every_pruned_case_conforms() {
    let pruned: Vec<_> = cases().into_iter().filter(|case| case["pruned"].is_object()).collect();
    assert!(pruned.len() > 5);
    for case in &pruned {
        let (input, expected) = (&case["input"], &case["pruned"]);
        let mut ledger = Ledger::default();
        ledger.append(Batch::check(records_of(input))).unwrap();
        let now = moment(&input["now"]).unwrap();
        let keep_from = quotas_of(input).unwrap().0.keep_from(now).unwrap();
        assert_eq!(expected["keepFrom"], keep_from.to_string(), "{}", case["name"]);
        ledger.prune(expected.get("prune").map_or(keep_from, |it| moment(it).unwrap()));
        assert_eq!(expected["size"], ledger.size(), "{}", case["name"]);
        let after_prune = if expected["error"].is_string() { expected } else { case };
        assert_conforms(after_prune, answer(case, &mut ledger));
    }
}
