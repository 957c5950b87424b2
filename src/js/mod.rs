//! The wasm-bindgen adapters behind the npm package. They convert and call, and hold no rule.
//! Each is built into a module of its own, so that a host loads only what it uses.
//!
//! Only JavaScript reads the caller's objects, and nothing that they throw passes through a wasm
//! frame. Errors are returned, and the generated glue throws them once wasm has been left.

#[cfg(feature = "js-ceilings")]
pub mod ceilings;
#[cfg(any(feature = "js-ceilings", feature = "js-plugin"))]
mod given;
#[cfg(feature = "js-plugin")]
pub mod plugin;
#[cfg(feature = "js-transcripts")]
pub mod transcripts;

use wasm_bindgen::prelude::*;

use crate::Error;

/// An error crosses as `[code, path, problem]`. Anything else that is thrown is a fault of ours.
impl From<Error> for JsValue {
    #[cold]
    #[inline(never)]
    fn from(error: Error) -> Self {
        js_sys::Array::of3(&error.code.as_str().into(), &error.path.into(), &error.problem.into())
            .into()
    }
}

#[cfg(any(feature = "js-ceilings", feature = "js-plugin"))]
fn from_js<T: serde::de::DeserializeOwned>(value: JsValue) -> Result<T, JsValue> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

#[cfg(any(feature = "js-ceilings", feature = "js-plugin"))]
fn to_js(value: &impl serde::Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}
