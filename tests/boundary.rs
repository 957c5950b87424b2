//! The wasm-bindgen adapter, given real JavaScript values.

#![cfg(all(target_arch = "wasm32", feature = "js-plugin"))]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use daily_quota::js::plugin::{Book, Chunk, Inquiry, Staging};
use js_sys::{JSON, eval};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

const AT: &[u8] = b"1970-01-01T01:00:00Z";
const SPILLED: i32 = -2;

fn js(source: &str) -> JsValue {
    eval(&format!("({source})")).unwrap()
}

fn json(value: JsValue) -> String {
    JSON::stringify(&value).unwrap().into()
}

fn chunk() -> Chunk {
    js("{ start: 40, found: (_, field) => field, turn: String, isNewTurn: () => true }")
        .unchecked_into()
}

fn row(kind: i32, amounts: [i32; 4]) -> Vec<i32> {
    [[kind, AT.len() as i32, 3, -1, 0].as_slice(), &amounts].concat()
}

fn load(limit: &str) -> Result<Inquiry, JsValue> {
    let leaf =
        format!("{{ limit: {limit}, since: {{ date: 0 }}, reset: '00:00', timeZone: 'UTC' }}");
    let written = js(&format!("[{{ scope: 'account', id: 'lab', leaf: {{ Ok: {leaf} }} }}]"));
    let mut inquiry = Inquiry::new();
    inquiry.load(written, JsValue::UNDEFINED)?;
    inquiry.ask_today(JsValue::UNDEFINED, JsValue::UNDEFINED, 0.into(), JsValue::UNDEFINED)?;
    inquiry.start_tally();
    Ok(inquiry)
}

#[wasm_bindgen_test]
fn an_entry_crosses_with_null_for_no_advisory_and_digits_for_a_large_count() {
    let mut inquiry = load("100").unwrap();
    let rows = row(0, [SPILLED, 1, 0, 0]);
    inquiry.tally_chunk(&rows, &[9_007_199_254_740_991.0], AT, &chunk()).unwrap();
    inquiry.finish_tally();
    let expected = r#"[[0,[0,86400000,"9007199254740992",0],0,true,false,null]]"#;
    assert_eq!(json(inquiry.entries().unwrap()), expected);
}

#[wasm_bindgen_test]
fn a_number_neither_wraps_nor_turns_into_zero() {
    for limit in ["NaN", "-1", "2 ** 64", "0.5", "Infinity", "null", "{}", "{ other: 'true' }"] {
        assert!(json(load(limit).err().unwrap()).starts_with(r#"["bad-leaf","#), "{limit}");
    }
}

#[wasm_bindgen_test]
fn a_bad_row_is_returned_with_its_place_in_the_whole_array() {
    let rows = [row(0, [0; 4]), row(0, [0, 0, SPILLED, 0])].concat();
    let error = load("1").unwrap().tally_chunk(&rows, &[f64::NAN], &AT.repeat(2), &chunk());
    let expected = r#"["bad-record","records[41].cacheWrite","is \"cacheWrite\", expected"#;
    assert!(json(error.unwrap_err()).starts_with(expected));
}

#[wasm_bindgen_test]
fn columns_that_do_not_add_up_are_errors_and_not_traps() {
    let mut inquiry = load("1").unwrap();
    assert!(inquiry.tally_chunk(&row(0, [0; 4]), &[], b"1970", &chunk()).is_err());
    assert!(inquiry.tally_chunk(&row(0, [SPILLED; 4]), &[1.0], AT, &chunk()).is_err());
    assert!(inquiry.tally_chunk(&[i32::MIN; 9], &[], AT, &chunk()).is_err());
}

#[wasm_bindgen_test]
fn a_book_takes_what_was_staged_and_not_what_was_discarded() {
    let (mut book, mut staging) = (Book::new(), Staging::new());
    staging.stage_chunk(&row(0, [50; 4]), &[], AT, &chunk()).unwrap();
    staging.discard();
    staging.name_account("lab".into());
    let rows = [row(0, [1, 2, 3, 4]), row(1, [1, -1, 0, 0])].concat();
    staging.stage_chunk(&rows, &[], &AT.repeat(2), &chunk()).unwrap();
    book.append(&mut staging).unwrap();

    let mut inquiry = load("100").unwrap();
    inquiry.count_ledger(&mut book).unwrap();
    assert_eq!(json(inquiry.days().unwrap()), "[[[0,86400000,10,1]]]");
}
