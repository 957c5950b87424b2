//! A policy of ceilings. JavaScript keeps what it is told here, and so needs no call for a charge
//! that fits. A tool or a tier crosses as its position in the outline, or as -1 for any other.

use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::ceiling::{self, Call, Measure, Policy, Portion, Standing};
use crate::input::error::Error;
use crate::time::instant::Instant;

/// A checked policy.
#[wasm_bindgen]
pub struct Rules {
    policy: Policy,
    tools: Vec<String>,
    tiers: Vec<String>,
    /// Of the last refusal. Reading three numbers takes less time than passing an array.
    #[wasm_bindgen(readonly)]
    pub ceiling: usize,
    /// Likewise.
    #[wasm_bindgen(readonly)]
    pub remaining: f64,
    /// Likewise.
    #[wasm_bindgen(readonly, js_name = resetsAt)]
    pub resets_at: f64,
}

#[wasm_bindgen]
impl Rules {
    /// Checks a policy that is given as JSON.
    #[wasm_bindgen(constructor)]
    pub fn new(policy: &str) -> Result<Rules, JsValue> {
        let policy = Policy::parse(policy)?;
        let owned = |names: Vec<&str>| names.into_iter().map(String::from).collect();
        let (tools, tiers) = (owned(policy.tools()), owned(policy.tiers()));
        Ok(Self { policy, tools, tiers, ceiling: 0, remaining: 0.0, resets_at: 0.0 })
    }

    /// `[name, tools, tiers, ceilings]`, each ceiling as `[name, per, counts, tools]`.
    pub fn outline(&self) -> Result<JsValue, JsValue> {
        let ceilings = self.policy.ceilings.iter().map(|ceiling| {
            let counts = match ceiling.measure {
                Measure::Calls => "calls",
                Measure::Writes => "writes",
                Measure::Rows => "rows",
            };
            (&ceiling.name, ceiling.schedule.period().name(), counts, &ceiling.tools)
        });
        to_js(&(&self.policy.name, &self.tools, &self.tiers, ceilings.collect::<Vec<_>>()))
    }

    /// Each ceiling's limit for a tier.
    pub fn limits(&self, tier: i32) -> Vec<f64> {
        self.policy.ceilings.iter().map(|one| one.limit(at(&self.tiers, tier)) as f64).collect()
    }

    /// Each ceiling's largest count that needs no advisory.
    #[wasm_bindgen(js_name = quietUpTo)]
    pub fn quiet_up_to(&self, tier: i32) -> Vec<f64> {
        let tier = at(&self.tiers, tier);
        self.policy.ceilings.iter().map(|one| one.quiet_up_to(tier) as f64).collect()
    }

    /// The positions of the ceilings that cover a call.
    pub fn covering(&self, tool: i32, is_write: bool) -> Vec<usize> {
        let call = Call { tool: at(&self.tools, tool), rows: is_write.then_some(0) };
        let all = self.policy.ceilings.iter().enumerate();
        all.filter_map(|(position, ceiling)| ceiling.amount(call).map(|_| position)).collect()
    }

    /// A clock's reading, as epoch milliseconds.
    pub fn instant(&self, now: JsValue) -> Result<f64, JsValue> {
        Ok(Instant::check_clock(&from_js(now)?, "now()")?.millis() as f64)
    }

    /// `[start, resetsAt]` of the window that holds `now`, for one ceiling after another.
    pub fn windows(&self, now: f64) -> Result<Vec<f64>, JsValue> {
        let mut bounds = Vec::new();
        for ceiling in &self.policy.ceilings {
            let window = ceiling.schedule.window_holding(Instant(now as i64))?;
            bounds.extend([window.start, window.resets_at].map(|bound| bound.millis() as f64));
        }
        Ok(bounds)
    }

    /// The sentence that refuses a call, if it does not fit. A read has -1 for its rows.
    pub fn refusal(
        &mut self,
        tier: i32,
        counted: &[f64],
        now: f64,
        tool: i32,
        rows: f64,
    ) -> Result<Option<String>, JsValue> {
        let call = Call { tool: at(&self.tools, tool), rows: (rows >= 0.0).then_some(rows as u64) };
        let refusal = self.ask(tier, counted, now, |standing| standing.refusal(call))?;
        Ok(refusal.map(|found| {
            (self.ceiling, self.remaining) = (found.ceiling, found.remaining as f64);
            self.resets_at = found.resets_at.millis() as f64;
            found.message
        }))
    }

    /// The advisory, if one is needed.
    pub fn advisory(
        &self,
        tier: i32,
        counted: &[f64],
        now: f64,
    ) -> Result<Option<String>, JsValue> {
        Ok(self.ask(tier, counted, now, |standing| standing.advisory())?)
    }

    /// `[limit, extra, resetsAt]` for one ceiling after another.
    pub fn allowances(&self, tier: i32, counted: &[f64], now: f64) -> Result<Vec<f64>, JsValue> {
        Ok(self.ask(tier, counted, now, |standing| {
            let all = standing.allowances.iter();
            all.flat_map(|one| {
                [one.limit as f64, one.extra as f64, one.resets_at().millis() as f64]
            })
            .collect()
        })?)
    }

    /// `counted` is each ceiling's count, then `[ceiling, resetsAt, used, extra]` for each portion.
    fn ask<T>(
        &self,
        tier: i32,
        counted: &[f64],
        now: f64,
        question: impl FnOnce(Standing<'_>) -> T,
    ) -> Result<T, Error> {
        let portions = counted.get(self.policy.ceilings.len()..).unwrap_or_default();
        let portions: Vec<_> = (portions.as_chunks().0.iter())
            .map(|&[ceiling, resets_at, used, extra]| Portion {
                ceiling: ceiling as usize,
                resets_at: Instant(resets_at as i64),
                used: used as u64,
                extra: extra as u64,
            })
            .collect();
        let counts = counted.iter().map(|&count| count as u64);
        let tier = at(&self.tiers, tier);
        self.policy.standing(tier, counts, &portions, Instant(now as i64)).map(question)
    }
}

fn at(names: &[String], position: i32) -> Option<&str> {
    names.get(usize::try_from(position).ok()?).map(String::as_str)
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
