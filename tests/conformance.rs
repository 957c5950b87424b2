//! The conformance cases, on the core as native Rust.

#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "a test fails by panicking")]

use daily_quota::{
    Entry, Error, Given, Instant, Json, Leaf, Question, Quotas, RawRecord, Scope, Subject, Written,
};
use serde::Deserialize;
use serde_json::{Value, json};

fn given(value: &Value) -> Given {
    <Json>::deserialize(value).unwrap().given()
}

fn items(list: &Value) -> impl ExactSizeIterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// Each quota, with the fields that an entry repeats.
fn quotas_in(settings: &Value) -> (Vec<Written>, Vec<Value>) {
    let levels = [(Scope::Account, "account", "daily"), (Scope::Key, "key", "keys")];
    let all = levels.into_iter().flat_map(|(scope, name, level)| {
        let leaves = settings["launch"]["limits"]["tokens"][level].as_object();
        leaves.into_iter().flatten().map(move |(id, leaf)| {
            let [limit, since, reset, time_zone] =
                ["limit", "since", "reset", "timeZone"].map(|field| given(&leaf[field]));
            let fields = Ok(Leaf { limit, since, reset, time_zone });
            let repeated = merged(leaf.clone(), json!({ "scope": name, "id": id }));
            (Written { scope, id: id.clone(), leaf: fields }, repeated)
        })
    });
    all.unzip()
}

fn merged(mut first: Value, second: Value) -> Value {
    first.as_object_mut().unwrap().extend(second.as_object().unwrap().clone());
    first
}

fn entry_json(entry: &Entry, leaves: &[Value]) -> Value {
    let tokens = entry.count.tokens;
    let counted = json!({
        "count": if tokens < 1 << 53 { json!(tokens as u64) } else { json!(tokens.to_string()) },
        "unknownTurns": entry.count.unknown_turns,
        "remaining": entry.remaining,
        "spent": entry.spent,
        "orphan": entry.orphan,
        "dayStart": entry.day.start.to_string(),
        "resetsAt": entry.day.resets_at.to_string(),
        "advisory": entry.advisory,
    });
    merged(leaves[entry.quota].clone(), counted)
}

fn answer(call: &str, input: &Value) -> Result<Value, Error> {
    let (written, leaves) = quotas_in(&input["settings"]);
    let lineages: Option<Vec<Vec<Given>>> = (input.get("lineages"))
        .map(|lineages| items(lineages).map(|ids| items(ids).map(given).collect()).collect());
    let quotas = Quotas::check(&written, lineages.as_deref())?;
    let subject = input.get("subject");
    let subject =
        subject.map(|one| Subject::check(given(&one["account"]), &given(&one["modelKeyId"])));
    let now = Instant::check(&given(&input["now"]), "now")?;
    let until = input.get("until").map(|until| Instant::check(&given(until), "until"));
    let question =
        Question::today(&quotas, subject.transpose()?.as_ref(), now, until.transpose()?)?;
    let records = items(&input["records"]).map(|record| RawRecord::deserialize(record).unwrap());
    let counts = question.count(&quotas, records)?;

    if call == "report" {
        return Ok(question
            .entries(&quotas, &counts)
            .iter()
            .map(|one| entry_json(one, &leaves))
            .collect());
    }
    Ok(question.refusal(&quotas, &counts).map_or(Value::Null, |refusal| {
        let words = json!({ "code": "quota_exceeded", "message": refusal.message });
        merged(entry_json(&refusal.entry, &leaves), words)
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
    assert!(typed.len() > 100);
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
