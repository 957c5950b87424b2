//! A file of records, fed in pieces.

use wasm_bindgen::prelude::*;

use super::ledger::Ledger;
use crate::Batch;
use crate::read::records::RecordFile;

/// Reads one file of records into a ledger.
#[wasm_bindgen]
pub struct RecordReader(RecordFile);

#[wasm_bindgen]
impl RecordReader {
    /// `name` is what errors call the file.
    #[wasm_bindgen(constructor)]
    pub fn new(name: String, may_lack_owners: bool) -> Self {
        Self(RecordFile::new(name).may_lack_owners(may_lack_owners))
    }

    /// Takes the file's next bytes.
    pub fn feed(&mut self, bytes: &[u8], ledger: &Ledger) -> Result<(), JsValue> {
        append(self.0.feed(bytes)?, ledger)
    }

    /// Ends the file.
    pub fn finish(&mut self, ledger: &Ledger) -> Result<(), JsValue> {
        append(self.0.finish()?, ledger)
    }
}

/// Names from JavaScript have U+FFFF escaped (`exact` in `given.ts`), and these must match them.
fn append(mut batch: Batch, ledger: &Ledger) -> Result<(), JsValue> {
    for name in &mut batch.accounts {
        *name = name.replace('\u{ffff}', "\u{ffff}ffff");
    }
    ledger.mirror.borrow_mut().ledger.append(Ok(batch))
}
