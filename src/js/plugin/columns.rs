//! An array of records, which JavaScript hands over a chunk at a time.
//!
//! Reading objects from wasm costs several calls a field. So `pkg-template/plugin/columns.ts`
//! copies each record's fields into flat arrays without judging them, and they are checked here.

use wasm_bindgen::prelude::*;

use crate::input::limits;
use crate::js::from_js;
use crate::quota::owner::OwnerId;
use crate::usage::field::Field;
use crate::usage::record::{Checker, Record, Unchecked, Value};
use crate::usage::tally::Tally;
use crate::{Batch, Count, Given, Instant, Question, Records};

// A cell holds a small whole number, or the length of a text, or else one of these.
const MISSING: i32 = -1;
const NULL: i32 = -2;
const FALSE: i32 = -3;
const TRUE: i32 = -4;
const OTHER: i32 = -5;
const NOT_AN_OBJECT: i32 = -6;
/// This, and each number below it, is a place among the spilled numbers.
const FIRST_SPILLED: i32 = -7;

/// `known`; the lengths of `at`, `account` and `modelKeyId`; the number that stands for the account
/// (negative if it is of no interest); the four amounts; and `cost`. In an unknown turn, `turn` and
/// `launch` replace the first two amounts.
type Cells = [i32; 10];

/// In place of an account's number: it has no quota, and is spelled like one that has.
const LOOKALIKE: i32 = -2;

#[wasm_bindgen]
extern "C" {
    /// JavaScript's side of the array. Rows are counted from the start of the current chunk.
    pub type Columns;

    #[wasm_bindgen(method, catch)]
    fn length(this: &Columns) -> Result<usize, JsValue>;

    /// Reads the records from `start` on, and says how many it took.
    #[wasm_bindgen(method, catch)]
    fn fill(this: &Columns, start: usize, with_costs: bool) -> Result<usize, JsValue>;

    #[wasm_bindgen(method, getter)]
    fn spills(this: &Columns) -> usize;

    #[wasm_bindgen(method, getter, js_name = textLength)]
    fn text_length(this: &Columns) -> usize;

    /// `spilled` gets the dates and the numbers that fit no cell. `text` gets each record's `at` and
    /// `modelKeyId`, end to end.
    #[wasm_bindgen(method)]
    fn copy(this: &Columns, cells: &mut [i32], spilled: &mut [f64], text: &mut [u8]);

    /// What a field of a row holds, or the row itself, to quote in an error.
    #[wasm_bindgen(method)]
    fn found(this: &Columns, row: usize, field: Option<&str>) -> JsValue;

    /// The account that a number stands for.
    #[wasm_bindgen(method)]
    fn account(this: &Columns, number: usize) -> String;

    /// The `QuotaError` for an error of ours, so that a ledger throws the same one each time.
    #[wasm_bindgen(method)]
    fn error(this: &Columns, error: JsValue) -> JsValue;

    /// A string that is equal for two rows exactly when they are the same unknown turn.
    #[wasm_bindgen(method)]
    fn turn(this: &Columns, row: usize) -> String;

    /// Whether a cell of the question meets this row's unknown turn for the first time.
    #[wasm_bindgen(method, js_name = isNewTurn)]
    fn is_new_turn(this: &Columns, cell: usize, row: usize) -> bool;
}

struct Row<'a> {
    cells: &'a Cells,
    at: &'a [u8],
    key: &'a [u8],
    spilled: &'a [f64],
}

impl Unchecked for Row<'_> {
    #[inline(always)]
    fn value(&self, field: Field) -> Value<'_> {
        let &[known, at, account, key, _, a, b, c, d, cost] = self.cells;
        let (cell, plain) = match field {
            Field::Whole | Field::Known => (known, Value::Other),
            Field::At => (at, Value::Text(self.at)),
            Field::Account => (account, Value::Name(account as usize)),
            Field::ModelKeyId => (key, Value::Text(self.key)),
            Field::Input => (a, Value::Whole(a as u32 as u64)),
            Field::Output => (b, Value::Whole(b as u32 as u64)),
            Field::CacheWrite => (c, Value::Whole(c as u32 as u64)),
            Field::CacheRead => (d, Value::Whole(d as u32 as u64)),
            Field::Cost => (cost, Value::Other),
            Field::Turn => (a, Value::Name(a as usize)),
            Field::Launch => (b, Value::Name(b as usize)),
        };
        match cell {
            0.. => plain,
            MISSING => Value::Missing,
            NULL => Value::Null,
            FALSE | TRUE => Value::Flag(cell == TRUE),
            OTHER | NOT_AN_OBJECT => Value::Other,
            _ => match self.spilled.get(FIRST_SPILLED.abs_diff(cell) as usize) {
                Some(&millis) if field == Field::At => Value::Date(millis),
                number => number.map_or(Value::Other, |&number| Value::Number(number)),
            },
        }
    }
}

impl Columns {
    /// Checks each record, and passes it on with its account's number and its row.
    #[inline(always)]
    fn each(
        &self,
        with_costs: bool,
        mut take: impl FnMut(Record, i32, usize) -> Result<(), JsValue>,
    ) -> Result<(), JsValue> {
        let (length, mut start) = (self.length()?, 0);
        limits::check_records(length)?;
        let (mut rows, mut spilled, mut text) = (Vec::<Cells>::new(), Vec::new(), Vec::new());
        while start < length {
            rows.resize(self.fill(start, with_costs)?, Cells::default());
            spilled.resize(self.spills(), 0.0);
            text.resize(self.text_length(), 0);
            self.copy(rows.as_flattened_mut(), &mut spilled, &mut text);
            self.check_chunk(start, &rows, &spilled, &text, &mut take)?;
            start += rows.len();
        }
        Ok(())
    }

    /// As a function of its own, the loop keeps its state in registers.
    #[inline(never)]
    fn check_chunk(
        &self,
        start: usize,
        rows: &[Cells],
        spilled: &[f64],
        mut text: &[u8],
        take: &mut impl FnMut(Record, i32, usize) -> Result<(), JsValue>,
    ) -> Result<(), JsValue> {
        let mut checker = Checker::default();
        for (row, cells @ &[known, at, _, key, account, ..]) in rows.iter().enumerate() {
            // Lengths count UTF-16 units, so they are off after a character outside ASCII. No valid
            // text has one, and reading stops at the record that does.
            let at = text.split_off(..at as usize).unwrap_or_default();
            let key = text.split_off(..key as usize).unwrap_or_default();
            match checker.check(&Row { cells, at, key, spilled }) {
                Ok(record) => take(record, account, row)?,
                Err(field) => {
                    let field = if known == NOT_AN_OBJECT { Field::Whole } else { field };
                    return Err(self.explain(start, row, field));
                }
            }
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn explain(&self, start: usize, row: usize, field: Field) -> JsValue {
        let found = from_js(self.found(row, field.name()));
        found.map_or_else(|thrown| thrown, |found| field.error(start + row, &found).into())
    }

    #[cold]
    #[inline(never)]
    fn check_spelling(
        &self,
        question: &Question<'_>,
        row: usize,
        at: Instant,
    ) -> Result<(), JsValue> {
        let name: Given = from_js(self.found(row, Field::Account.name()))?;
        Ok(question.check_spelling(name.text().unwrap_or_default(), at)?)
    }

    /// All of the records, for a ledger. Each new account has the next number, after 0 for none.
    pub(super) fn batch(&self) -> Result<Batch, JsValue> {
        let mut batch = Batch::default();
        self.each(true, |record, account, row| {
            let number = account.max(0) as usize;
            while batch.accounts.len() <= number {
                batch.name_account(self.account(batch.accounts.len()));
            }
            batch.push(record, number, || self.turn(row));
            Ok(batch.check_size()?)
        })
        .map_err(|error| self.error(error))?;
        Ok(batch)
    }
}

/// An account's number is that of its owner.
impl Records for &Columns {
    type Error = JsValue;

    fn count(self, question: &Question<'_>) -> Result<Vec<Count>, JsValue> {
        let mut tally = Tally::new(question);
        self.each(question.counts_cost(), |record, account, row| {
            if account == LOOKALIKE {
                self.check_spelling(question, row, record.at)?;
            }
            let account = usize::try_from(account).ok().map(OwnerId);
            tally.add(record, account, |cell| self.is_new_turn(cell, row));
            Ok(())
        })?;
        Ok(tally.into_counts())
    }
}
