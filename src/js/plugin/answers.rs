//! Answers cross as calls to `pkg-template/plugin/answers.ts`, which costs less than making objects.

use wasm_bindgen::prelude::*;

use crate::input::given::MAX_SAFE_INTEGER;
use crate::{Day, Entry, Instant, Window};

#[wasm_bindgen]
extern "C" {
    /// Joins what it is told with what the settings say as written.
    pub type Answers;

    /// Begins the next entry, or the next day of a history.
    #[wasm_bindgen(method)]
    fn counted(this: &Answers, count: JsValue, unknown_turns: u32, start: f64, resets_at: f64);

    #[wasm_bindgen(method)]
    fn entry(
        this: &Answers,
        quota: usize,
        remaining: f64,
        state: u8,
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
        self.take_count(entry.count, entry.unknown_turns, entry.window);
        let Entry { position, remaining, state, orphan, .. } = *entry;
        self.entry(position, remaining as u64 as f64, state as u8, orphan, entry.advisory());
        if needs_refusal {
            self.refusal(entry.refusal());
        }
    }

    pub(super) fn take_day(&self, quota: usize, Day { window, count, unknown_turns, spent }: Day) {
        self.take_count(count, unknown_turns, window);
        self.day(quota, spent);
    }

    /// A count is a number while JavaScript can hold it exactly, and a string of digits beyond.
    fn take_count(&self, count: u128, unknown_turns: u32, window: Window) {
        let count = match u64::try_from(count) {
            Ok(count @ ..=MAX_SAFE_INTEGER) => (count as f64).into(),
            _ => count.to_string().into(),
        };
        let millis = |instant: Instant| instant.millis() as f64;
        self.counted(count, unknown_turns, millis(window.start), millis(window.resets_at));
    }
}
