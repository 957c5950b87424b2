//! A policy of ceilings. JavaScript keeps what it is told here, and so needs no call for a charge
//! that fits.

use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::ceiling::{self, Policy, Spend};
use crate::{Instant, Window};

/// A checked policy.
#[wasm_bindgen]
pub struct Rules(Policy);

#[wasm_bindgen]
impl Rules {
    /// Checks a policy that is given as JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(policy: &str) -> Result<Rules, JsValue> {
        Ok(Self(Policy::parse(policy)?))
    }

    /// `[name, ceilings]`, each ceiling as `[name, limit, quietUpTo, tools]`.
    pub fn outline(&self) -> Result<JsValue, JsValue> {
        let ceilings = self.0.ceilings.iter().map(|ceiling| {
            (&ceiling.name, ceiling.limit as f64, ceiling.quiet_up_to() as f64, &ceiling.tools)
        });
        to_js(&(&self.0.name, ceilings.collect::<Vec<_>>()))
    }

    /// What a call spends from each ceiling: 0, 1, or -1 for its rows.
    pub fn spends(&self, tool: Option<String>, is_write: bool) -> Vec<i32> {
        let number = |spend| match spend {
            Spend::Nothing => 0,
            Spend::One => 1,
            Spend::Rows => -1,
        };
        self.0.ceilings.iter().map(|one| number(one.spend(tool.as_deref(), is_write))).collect()
    }

    /// `[now, start, resetsAt]` for the day that holds `now`.
    pub fn day(&self, now: JsValue) -> Result<Vec<f64>, JsValue> {
        let now = Instant::check_clock(&from_js(now)?, "now()")?;
        let Window { start, resets_at } = self.0.schedule.day_holding(now)?;
        Ok([now, start, resets_at].map(|instant| instant.millis() as f64).into())
    }

    /// `[ceiling, remaining, message]`, or null if the amounts fit.
    pub fn refusal(&self, counts: &[f64], amounts: &[f64], now: f64) -> Result<JsValue, JsValue> {
        let refusal = self.0.refusal(&whole(counts), &whole(amounts), self.day_holding(now)?);
        to_js(&refusal.map(|found| (found.ceiling, found.remaining as f64, found.message)))
    }

    /// The advisory for these counts, if they need one.
    pub fn advisory(&self, counts: &[f64], now: f64) -> Result<Option<String>, JsValue> {
        Ok(self.0.advisory(&whole(counts), self.day_holding(now)?))
    }

    fn day_holding(&self, now: f64) -> Result<Window, JsValue> {
        Ok(self.0.schedule.day_holding(Instant(now as i64))?)
    }
}

fn whole(numbers: &[f64]) -> Vec<u64> {
    numbers.iter().map(|&number| number as u64).collect()
}

/// Refuses a write whose token lacks `scope`.
#[wasm_bindgen(js_name = insufficientScope)]
pub fn insufficient_scope(scope: &str) -> String {
    ceiling::insufficient_scope(scope)
}

/// Refuses a tool that is for members only.
#[wasm_bindgen(js_name = supporterRequired)]
pub fn supporter_required() -> String {
    ceiling::supporter_required().into()
}
