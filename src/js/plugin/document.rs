//! Finding and changing the quotas of the organization document.

use wasm_bindgen::prelude::*;

use super::moments::moment;
use crate::js::{from_js, to_js};
use crate::{Edit, Given, KeyId, Names, Operation, Scope, Write, Written};

/// Each quota crosses as `[scope, id, leaf]`.
pub(super) fn written(quotas: JsValue) -> Result<Vec<Written>, JsValue> {
    let quotas: Vec<(Scope, String, Given)> = from_js(quotas)?;
    Ok(quotas.into_iter().map(|(scope, id, leaf)| Written { scope, id, leaf }).collect())
}

/// The position among `quotas` of the one that an id stands for.
#[wasm_bindgen(js_name = findQuota)]
pub fn find_quota(quotas: JsValue, scope: JsValue, id: &str) -> Result<Option<usize>, JsValue> {
    Ok(Names::new(&written(quotas)?).position(from_js(scope)?, id))
}

/// A value that is equal for every spelling of a key id. Undefined if the text is not one.
#[wasm_bindgen(js_name = keyOf)]
pub fn key_of(text: &str) -> Option<u64> {
    KeyId::parse(text.as_bytes()).map(KeyId::bits)
}

/// `[scope, id, base, fields]` for each quota that is touched. Null if the write needs `lineages`.
///
/// Each of `steps` is `[operation, scope, id, argument]`.
#[wasm_bindgen]
pub fn write(
    old: JsValue,
    own_account: Option<String>,
    steps: JsValue,
    now: JsValue,
    lineages: JsValue,
) -> Result<JsValue, JsValue> {
    let (old, now) = (written(old)?, moment(now, "now")?);
    let steps: Vec<(String, Scope, String, Given)> = from_js(steps)?;
    let steps =
        steps.into_iter().map(|(name, scope, id, argument)| match (name.as_str(), argument) {
            ("move" | "force", Given::Text(to)) => {
                (scope, id, Operation::Move { to, is_forced: name == "force" })
            }
            ("grant", amount) => (scope, id, Operation::Grant(amount)),
            ("reset", _) => (scope, id, Operation::Reset),
            (_, leaf) => (scope, id, Operation::Change(leaf)),
        });
    let steps: Vec<_> = steps.collect();
    let mut write = Write::new(&old, own_account.as_deref(), now);
    steps.iter().try_for_each(|(scope, id, operation)| write.apply(*scope, id, operation))?;

    let lineages: Option<Vec<Vec<Given>>> = from_js(lineages)?;
    if lineages.is_none() && write.needs_lineages()? {
        return Ok(JsValue::NULL);
    }
    let edits = write.finish(&lineages.unwrap_or_default())?.into_iter();
    to_js(
        &edits
            .map(|Edit { scope, id, base, fields }| (scope, id, base, fields))
            .collect::<Vec<_>>(),
    )
}
