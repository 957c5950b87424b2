//! Checked quotas, and the questions that are put to them.

use js_sys::{Array, JsString};
use wasm_bindgen::prelude::*;

use super::answers::{Answers, amount};
use super::columns::Columns;
use super::document::written;
use super::ledger::Ledger;
use super::mirror::MirrorCall;
use super::moments::{moment, until};
use crate::js::from_js;
use crate::quota::owner::Owner;
use crate::{Count, Given, Question, Records, Subject, Terms, Uncovered, Unit, check_days};

#[wasm_bindgen]
extern "C" {
    /// One call's arguments, each as a `Given`, and `undefined` where there is none.
    #[wasm_bindgen(extends = Answers)]
    pub type Call;

    /// `mayLaunch`, `report` or `history`, as 0, 1 or 2. A hold is 3, and the thresholds crossed are 4.
    #[wasm_bindgen(method, getter)]
    fn method(this: &Call) -> u8;
    #[wasm_bindgen(method, getter)]
    fn account(this: &Call) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn key(this: &Call) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn moment(this: &Call) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn until(this: &Call) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn days(this: &Call) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = isDetailed)]
    fn is_detailed(this: &Call) -> bool;
    #[wasm_bindgen(method, getter, js_name = isStrict)]
    fn is_strict(this: &Call) -> bool;
}

/// A document's checked quotas.
#[wasm_bindgen]
pub struct Quotas(crate::Quotas);

#[wasm_bindgen]
impl Quotas {
    /// Checks them, and the lineages if they are needed.
    #[wasm_bindgen(constructor)]
    pub fn new(quotas: JsValue, lineages: JsValue) -> Result<Self, JsValue> {
        let lineages: Option<Vec<Vec<Given>>> = from_js(lineages)?;
        Ok(Self(crate::Quotas::check(&written(quotas)?, lineages.as_deref())?))
    }

    /// The account of each owner, by its number. It is empty for one that is not an account.
    pub fn accounts(&self) -> Vec<String> {
        let name = |owner: &Owner| {
            if let Owner::Account(name) = owner { name.clone() } else { String::new() }
        };
        self.0.owners.all.iter().map(name).collect()
    }

    /// Whether an account has no quota, and is spelled like one that has.
    #[wasm_bindgen(js_name = isLookalike)]
    pub fn is_lookalike(&self, account: &str) -> bool {
        !self.0.lookalikes(account, normalize).is_empty()
    }

    /// The start of the earliest window that holds `now`.
    #[wasm_bindgen(js_name = keepFrom)]
    pub fn keep_from(&self, now: JsValue) -> Result<f64, JsValue> {
        Ok(self.0.keep_from(moment(now, "now")?)?.millis() as f64)
    }

    /// Answers from an array.
    #[wasm_bindgen(js_name = askColumns)]
    pub fn ask_columns(&self, call: &Call, columns: &Columns) -> Result<(), JsValue> {
        self.ask(call, Source::Columns(columns))
    }

    /// Answers from a ledger.
    #[wasm_bindgen(js_name = askLedger)]
    pub fn ask_ledger(&self, call: &Call, ledger: &Ledger) -> Result<(), JsValue> {
        self.ask(call, Source::Ledger(ledger))
    }

    /// `[account, tokens, atMost]` for the usage in a ledger that no quota counts.
    pub fn uncovered(
        &self,
        ledger: &Ledger,
        from: JsValue,
        through: JsValue,
    ) -> Result<Vec<Array>, JsValue> {
        let ledger = &ledger.mirror.borrow().ledger;
        let all = ledger.uncovered(&self.0, moment(from, "from")?, until(through)?).into_iter();
        let tuple = |it: Uncovered<'_>| {
            Array::of3(&it.account.into(), &amount(it.tokens, Unit::Tokens), &it.at_most.into())
        };
        Ok(all.map(tuple).collect())
    }

    fn ask(&self, call: &Call, records: Source<'_>) -> Result<(), JsValue> {
        let subject = match call.account() {
            absent if absent.is_undefined() => None,
            account => Some(Subject::check(from_js(account)?, &from_js(call.key())?)?),
        };
        let terms = Terms {
            now: moment(call.moment(), "now")?,
            until: until(call.until())?,
            strict: call.is_strict().then_some(normalize),
        };
        match (call.method(), subject) {
            (0, Some(subject)) => {
                let spent = self.0.may_launch(&subject, records, terms)?;
                spent.iter().for_each(|entry| call.take_entry(entry, true));
            }
            (1, subject) => {
                let (entries, is_detailed) =
                    (self.0.report(subject.as_ref(), records, terms)?, call.is_detailed());
                entries.iter().for_each(|entry| call.take_entry(entry, is_detailed));
            }
            (method @ (3 | 4), subject) if let Source::Ledger(ledger) = records => {
                let entries = self.0.report(subject.as_ref(), records, terms)?;
                let call = call.unchecked_ref::<MirrorCall>();
                match subject.filter(|_| method == 3) {
                    Some(subject) => call.hold(ledger, &self.0, (&subject, terms.now), &entries)?,
                    None => call.tell_crossings(ledger, &entries),
                }
            }
            _ => {
                let histories =
                    self.0.history(check_days(&from_js(call.days())?)?, records, terms)?;
                for (quota, days) in histories.into_iter().enumerate() {
                    days.into_iter().for_each(|day| call.take_day(quota, day));
                }
            }
        }
        Ok(())
    }
}

fn normalize(name: &str) -> String {
    JsString::from(name).normalize("NFKC").to_lower_case().into()
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Columns(&'a Columns),
    Ledger(&'a Ledger),
}

impl Records for Source<'_> {
    type Error = JsValue;

    fn count(self, question: &Question<'_>) -> Result<Vec<Count>, JsValue> {
        match self {
            Self::Columns(columns) => columns.count(question),
            Self::Ledger(ledger) => {
                ledger.mirror.borrow_mut().counting(ledger.with_holds).count(question)
            }
        }
    }
}
