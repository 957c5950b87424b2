//! A ledger, and the records on their way into one.

use std::mem;

use wasm_bindgen::prelude::*;

use super::{Chunk, explain, from_js};
use crate::usage::columns::Columns;
use crate::{Batch, Instant, KeyId, Ledger, Record, Usage};

/// The records behind a JavaScript `Ledger`.
#[wasm_bindgen]
#[derive(Default)]
pub struct Book {
    pub(super) ledger: Ledger,
}

#[wasm_bindgen]
impl Book {
    /// Starts empty.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// How many records it holds.
    pub fn size(&self) -> usize {
        self.ledger.size()
    }

    /// Takes in everything that is staged.
    pub fn append(&mut self, staging: &mut Staging) -> Result<(), JsValue> {
        Ok(self.ledger.append(mem::take(&mut staging.batch))?)
    }

    /// Drops the records stamped before an instant.
    pub fn prune(&mut self, before: JsValue) -> Result<(), JsValue> {
        self.ledger.prune(Instant::check_clock(&from_js(before)?, "before")?);
        Ok(())
    }
}

/// The chunks of one `append`.
#[wasm_bindgen]
#[derive(Default)]
pub struct Staging {
    batch: Batch,
}

#[wasm_bindgen]
impl Staging {
    /// Starts empty.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the next account number.
    #[wasm_bindgen(js_name = nameAccount)]
    pub fn name_account(&mut self, name: String) {
        self.batch.name_account(name);
    }

    /// Checks and keeps some records.
    #[wasm_bindgen(js_name = stageChunk)]
    pub fn stage_chunk(
        &mut self,
        rows: &[i32],
        spilled: &[f64],
        text: &[u8],
        chunk: &Chunk,
    ) -> Result<(), JsValue> {
        let keep = |Record { at, account, key, usage }| {
            let usage = match usage {
                Usage::Tokens(tokens) => Usage::Tokens(tokens),
                Usage::Unknown(row) => Usage::Unknown(chunk.turn(row).into()),
            };
            self.batch.push(Record { at, account, key, usage });
        };
        let read_key = |text: &[u8]| KeyId::parse(text).map(Some);
        let columns = Columns { rows, spilled, text };
        columns.decode(read_key, keep).map_err(|fault| explain(fault, chunk))?;
        Ok(self.batch.check_size()?)
    }

    /// Forgets whatever is staged.
    pub fn discard(&mut self) {
        self.batch = Batch::default();
    }
}
