//! Instants and zones.

use wasm_bindgen::prelude::*;

use crate::js::from_js;
use crate::{Code, Instant, Zone};

pub(super) fn moment(given: JsValue, path: &str) -> Result<Instant, JsValue> {
    Ok(Instant::check_clock(&from_js(given)?, path)?)
}

pub(super) fn until(given: JsValue) -> Result<Option<Instant>, JsValue> {
    (!given.is_undefined()).then(|| moment(given, "until")).transpose()
}

/// A moment as epoch milliseconds.
#[wasm_bindgen(js_name = millisOf)]
pub fn millis_of(given: JsValue, path: &str) -> Result<f64, JsValue> {
    Ok(moment(given, path)?.millis() as f64)
}

/// The release of the zone rules that is built in.
#[wasm_bindgen(js_name = tzdbVersion)]
pub fn tzdb_version() -> String {
    crate::TZDB_VERSION.to_owned()
}

/// Every zone name, separated by spaces.
#[wasm_bindgen(js_name = zoneNames)]
pub fn zone_names() -> String {
    crate::zone_names().collect::<Vec<_>>().join(" ")
}

/// What a zone's clock reads, as `YYYY-MM-DD HH:MM`.
#[wasm_bindgen(js_name = wallClock)]
pub fn wall_clock(at: JsValue, zone: JsValue) -> Result<String, JsValue> {
    let at = moment(at, "at")?;
    let (date, time) =
        Zone::check(&from_js(zone)?, Code::BadLeaf, || "timeZone".into())?.reading(at);
    Ok(format!("{date} {time}"))
}
