//! Claude Code transcripts, fed in pieces.

use wasm_bindgen::prelude::*;

use super::to_js;
use crate::read::claude_code::Transcripts;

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
