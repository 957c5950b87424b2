//! The wasm-bindgen adapter, given real JavaScript values.

#![cfg(all(target_arch = "wasm32", feature = "js-plugin"))]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use daily_quota::js::plugin::{Columns, Ledger, Quotas};
use js_sys::{JSON, eval};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

const AT: &str = "1970-01-01T01:00:00Z";
const SPILLED: i32 = -7;

fn js(source: &str) -> JsValue {
    eval(&format!("({source})")).unwrap()
}

fn json(value: &JsValue) -> String {
    JSON::stringify(value).unwrap().into()
}

/// A record of the first owner's account, or of the first that is named.
fn row(known: i32, amounts: [i32; 4]) -> Vec<i32> {
    [[known, AT.len() as i32, 3, -1, 0].as_slice(), &amounts, &[-1]].concat()
}

/// Columns that give each row as a chunk of its own.
fn columns(rows: &[Vec<i32>], spilled: &str, text: &str) -> Columns {
    js(&format!(
        "{{ rows: {rows:?}, spills: {spilled}.length, textLength: {},
            length() {{ return this.rows.length }},
            fill(start) {{ this.row = this.rows[start]; return 1 }},
            copy(cells, spilled, text) {{
                cells.set(this.row); spilled.set({spilled}); new TextEncoder().encodeInto('{text}', text)
            }},
            found: (_, field) => field, account: () => 'lab', error: (error) => error,
            turn: String, isNewTurn: () => true }}",
        text.len()
    ))
    .unchecked_into()
}

fn quotas(limit: &str) -> Result<Quotas, JsValue> {
    let leaf =
        format!("{{ limit: {limit}, since: {{ date: 0 }}, reset: '00:00', timeZone: 'UTC' }}");
    Quotas::new(
        js(&format!("[['account', 'lab', {{ fields: Object.entries({leaf}) }}]]")),
        JsValue::UNDEFINED,
    )
}

/// The arguments of `counted` in a report, or its error.
fn counted(ask: impl Fn(&Quotas, &JsValue) -> Result<(), JsValue>) -> String {
    let call = js(
        "{ method: 1, moment: 0, isStrict: false, isDetailed: false, counted(count, digits, ...rest) { this.toJSON = () => [digits ?? count, ...rest] }, entry() {} }",
    );
    json(&ask(&quotas("100").unwrap(), &call).err().unwrap_or(call))
}

fn counted_in(columns: &Columns) -> String {
    counted(|quotas, call| quotas.ask_columns(call.unchecked_ref(), columns))
}

#[wasm_bindgen_test]
fn a_large_count_crosses_as_digits() {
    let large = columns(&[row(-1, [SPILLED, 1, 0, 0])], "[2 ** 53 - 1]", AT);
    assert_eq!(counted_in(&large), r#"["9007199254740992",0,0,86400000]"#);
}

#[wasm_bindgen_test]
fn a_number_neither_wraps_nor_turns_into_zero() {
    for limit in ["NaN", "-1", "2 ** 64", "0.5", "Infinity", "null", "{}", "{ other: 'true' }"] {
        assert!(json(&quotas(limit).err().unwrap()).starts_with(r#"["bad-leaf","#), "{limit}");
    }
}

#[wasm_bindgen_test]
fn a_bad_row_is_returned_with_its_place_in_the_whole_array() {
    let rows = [row(-1, [0; 4]), row(-1, [0, 0, SPILLED, 0])];
    let expected = r#"["bad-record","records[1].cacheWrite","is \"cacheWrite\", expected"#;
    assert!(counted_in(&columns(&rows, "[NaN]", AT)).starts_with(expected));
}

#[wasm_bindgen_test]
fn columns_that_do_not_add_up_are_errors_and_not_traps() {
    for bad in [
        columns(&[row(-1, [0; 4])], "[]", "1970"),
        columns(&[row(-1, [SPILLED - 1; 4])], "[1]", AT),
        columns(&[vec![i32::MIN; 10]], "[]", AT),
    ] {
        assert!(counted_in(&bad).starts_with(r#"["bad-"#));
    }
}

#[wasm_bindgen_test]
fn a_ledger_takes_all_of_an_array_or_none() {
    let ledger = Ledger::new();
    let report = || counted(|quotas, call| quotas.ask_ledger(call.unchecked_ref(), &ledger));
    assert!(ledger.append(&columns(&[row(-1, [50; 4]), row(-1, [-5; 4])], "[]", AT)).is_err());
    ledger.append(&columns(&[row(-1, [1, 2, 3, 4]), row(-3, [1, -1, 0, 0])], "[]", AT)).unwrap();
    assert!(report().starts_with(r#"["bad-record","records[1].input""#));
    ledger.clear_fault();
    assert_eq!(report(), "[10,1,0,86400000]");
}
