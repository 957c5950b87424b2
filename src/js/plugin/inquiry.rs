//! One question at a time: load the quotas, ask, count, then take the answer.

use std::mem;

use wasm_bindgen::prelude::*;

use super::{Book, Chunk, answers, explain, from_js, to_js};
use crate::usage::columns::Columns;
use crate::{
    Count, Given, Instant, KeyOwners, OwnerId, Question, Quotas, Record, Subject, Tally, Written,
};

/// The quotas last loaded, and the question being answered.
#[wasm_bindgen]
#[derive(Default)]
pub struct Inquiry {
    quotas: Quotas,
    keys: KeyOwners,
    question: Question,
    tally: Tally,
    counts: Vec<Count>,
}

#[wasm_bindgen]
impl Inquiry {
    /// Starts with no quotas.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the quotas.
    pub fn load(&mut self, written: JsValue, lineages: JsValue) -> Result<(), JsValue> {
        let written: Vec<Written> = from_js(written)?;
        let lineages: Option<Vec<Vec<Given>>> = from_js(lineages)?;
        self.quotas = Quotas::check(&written, lineages.as_deref())?;
        self.keys = KeyOwners::new(&self.quotas);
        Ok(())
    }

    /// Asks about today. With `account` undefined there is no subject.
    #[wasm_bindgen(js_name = askToday)]
    pub fn ask_today(
        &mut self,
        account: JsValue,
        key: JsValue,
        now: JsValue,
        until: JsValue,
    ) -> Result<(), JsValue> {
        let subject = match account {
            absent if absent.is_undefined() => None,
            account => Some(Subject::check(from_js(account)?, &from_js(key)?)?),
        };
        let (now, until) = moments(now, until)?;
        self.question = Question::today(&self.quotas, subject.as_ref(), now, until)?;
        Ok(())
    }

    /// Asks about the last `days` days.
    #[wasm_bindgen(js_name = askHistory)]
    pub fn ask_history(
        &mut self,
        days: JsValue,
        now: JsValue,
        until: JsValue,
    ) -> Result<(), JsValue> {
        let (now, until) = moments(now, until)?;
        self.question = Question::history(&self.quotas, &from_js(days)?, now, until)?;
        Ok(())
    }

    /// Counts from a ledger.
    #[wasm_bindgen(js_name = countLedger)]
    pub fn count_ledger(&mut self, book: &mut Book) -> Result<(), JsValue> {
        self.counts = book.ledger.count(&self.quotas, &self.question)?;
        Ok(())
    }

    /// Begins counting an array.
    #[wasm_bindgen(js_name = startTally)]
    pub fn start_tally(&mut self) {
        self.tally = Tally::new(&self.quotas, &self.question);
    }

    /// Checks and counts some records. An account's number is its quota's position.
    #[wasm_bindgen(js_name = tallyChunk)]
    pub fn tally_chunk(
        &mut self,
        rows: &[i32],
        spilled: &[f64],
        text: &[u8],
        chunk: &Chunk,
    ) -> Result<(), JsValue> {
        let add = |Record { at, account, key, usage }: Record<usize, usize, OwnerId>| {
            let record = Record { at, account: account.map(OwnerId), key, usage };
            self.tally.add(record, |cell, &row| chunk.is_new_turn(cell, row));
        };
        let read_key = |text: &[u8]| self.keys.find(&self.quotas, text);
        Columns { rows, spilled, text }.decode(read_key, add).map_err(|fault| explain(fault, chunk))
    }

    /// Ends counting an array.
    #[wasm_bindgen(js_name = finishTally)]
    pub fn finish_tally(&mut self) {
        self.counts = mem::take(&mut self.tally).into_counts();
    }

    /// `[entry, message]` for the first spent quota, or null.
    pub fn refusal(&self) -> Result<JsValue, JsValue> {
        let refusal = self.question.refusal(&self.quotas, &self.counts);
        to_js(&refusal.as_ref().map(|refusal| (answers::entry(&refusal.entry), &refusal.message)))
    }

    /// An entry for each quota asked about.
    pub fn entries(&self) -> Result<JsValue, JsValue> {
        let entries = self.question.entries(&self.quotas, &self.counts);
        to_js(&entries.iter().map(answers::entry).collect::<Vec<_>>())
    }

    /// The days of each quota.
    pub fn days(&self) -> Result<JsValue, JsValue> {
        let quotas = self.question.days(&self.counts);
        let days = quotas.iter().map(|days| days.iter().map(answers::day).collect::<Vec<_>>());
        to_js(&days.collect::<Vec<_>>())
    }
}

fn moments(now: JsValue, until: JsValue) -> Result<(Instant, Option<Instant>), JsValue> {
    let now = Instant::check_clock(&from_js(now)?, "now")?;
    if until.is_undefined() {
        return Ok((now, None));
    }
    Ok((now, Some(Instant::check_clock(&from_js(until)?, "until")?)))
}
