//! A write to the organization document.

use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::{Edit, Given, Write};

/// `[old, change, since]` for each quota that is touched. Null if the write needs `lineages`.
#[wasm_bindgen(js_name = planWrite)]
pub fn plan_write(write: JsValue, lineages: JsValue) -> Result<JsValue, JsValue> {
    let write: Write = from_js(write)?;
    let lineages: Option<Vec<Vec<Given>>> = from_js(lineages)?;
    let plan = write.plan()?;
    if plan.needs_lineages() && lineages.is_none() {
        return Ok(JsValue::NULL);
    }
    let edits = plan.finish(&lineages.unwrap_or_default())?;
    let tuple = |Edit { old, change, since }| (old, change, since.map(|at| at.millis() as f64));
    to_js(&edits.into_iter().map(tuple).collect::<Vec<_>>())
}
