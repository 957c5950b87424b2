//! Files of records and transcripts, fed in pieces.

use wasm_bindgen::prelude::*;

use super::{Book, to_js};
use crate::{Batch, RecordFile, Transcripts};

/// Reads one file of records into a ledger.
#[wasm_bindgen]
pub struct RecordReader(RecordFile);

#[wasm_bindgen]
impl RecordReader {
    /// `name` is what errors call the file.
    #[wasm_bindgen(constructor)]
    pub fn new(name: String) -> Self {
        Self(RecordFile::new(name))
    }

    /// Takes the file's next bytes.
    pub fn feed(&mut self, bytes: &[u8], book: &mut Book) -> Result<(), JsValue> {
        append(self.0.feed(bytes)?, book)
    }

    /// Ends the file.
    pub fn finish(&mut self, book: &mut Book) -> Result<(), JsValue> {
        append(self.0.finish()?, book)
    }
}

/// Names from JavaScript have U+FFFF escaped (`exact` in `given.ts`), and these must match them.
fn append(mut batch: Batch, book: &mut Book) -> Result<(), JsValue> {
    batch.rename_accounts(|name| name.replace('\u{ffff}', "\u{ffff}ffff"));
    Ok(book.ledger.append(batch)?)
}

/// Reads Claude Code transcripts.
#[wasm_bindgen]
#[derive(Default)]
pub struct TranscriptReader(Transcripts);

#[wasm_bindgen]
impl TranscriptReader {
    /// Starts with no responses.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Begins a file.
    pub fn open(&mut self, name: String) {
        self.0.open(name);
    }

    /// Takes the file's next bytes.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), JsValue> {
        Ok(self.0.feed(bytes)?)
    }

    /// Ends the file, and gives the numbers of its unreadable lines.
    pub fn close(&mut self) -> Result<Vec<usize>, JsValue> {
        Ok(self.0.close()?)
    }

    /// `[id, at, amounts]` for each response.
    pub fn responses(&self) -> Result<JsValue, JsValue> {
        let tuples = self.0.responses().into_iter().map(|(id, response)| {
            (id, response.at.millis() as f64, response.amounts.map(|amount| amount as f64))
        });
        to_js(&tuples.collect::<Vec<_>>())
    }
}
