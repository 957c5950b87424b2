//! Answers cross as calls to `pkg-template/plugin/answers.ts`, which costs less than making objects.

use wasm_bindgen::prelude::*;

use crate::{Day, Entry, Unit, Window};

#[wasm_bindgen]
extern "C" {
    /// Joins what it is told with what the settings say as written.
    pub type Answers;

    /// Begins the next entry, or the next day of a history. `digits` stands for a count that
    /// JavaScript cannot hold exactly.
    #[wasm_bindgen(method)]
    fn counted(
        this: &Answers,
        count: f64,
        digits: Option<String>,
        unknown_turns: u32,
        start: f64,
        resets_at: f64,
    );

    #[wasm_bindgen(method)]
    #[allow(clippy::too_many_arguments, reason = "each crossing costs more than its arguments")]
    fn entry(
        this: &Answers,
        quota: usize,
        day_start: f64,
        extra: f64,
        remaining: f64,
        state: u8,
        passed: Option<u8>,
        orphan: bool,
        advisory: Option<String>,
    );

    /// What a launch that the last entry refuses is told.
    #[wasm_bindgen(method)]
    fn refusal(this: &Answers, message: String);

    #[wasm_bindgen(method)]
    fn day(this: &Answers, quota: usize, spent: bool);
}

impl Answers {
    pub(super) fn take_entry(&self, entry: &Entry<'_>, needs_refusal: bool) {
        let Entry { quota, position, remaining, state, orphan, extra, passed, .. } = *entry;
        let number = |amount| quota.unit.number(amount).unwrap_or(amount as u64 as f64);
        self.take_count(entry.count, quota.unit, entry.unknown_turns, entry.window);
        let (day_start, advisory) = (entry.day_start.millis() as f64, entry.advisory());
        let [extra, remaining] = [extra, remaining].map(number);
        self.entry(position, day_start, extra, remaining, state as u8, passed, orphan, advisory);
        if needs_refusal {
            self.refusal(entry.refusal());
        }
    }

    pub(super) fn take_day(&self, quota: usize, day: Day) {
        self.take_count(day.count, day.unit, day.unknown_turns, day.window);
        self.day(quota, day.spent);
    }

    fn take_count(&self, count: u128, unit: Unit, unknown_turns: u32, window: Window) {
        let [start, resets_at] = [window.start, window.resets_at].map(|at| at.millis() as f64);
        let number = unit.number(count);
        let digits = number.is_none().then(|| count.to_string());
        self.counted(number.unwrap_or(f64::NAN), digits, unknown_turns, start, resets_at);
    }
}

/// A number while JavaScript can hold it exactly, and a string of digits beyond.
pub(super) fn amount(amount: u128, unit: Unit) -> JsValue {
    unit.number(amount).map_or_else(|| amount.to_string().into(), JsValue::from)
}
