//! The records behind a JavaScript `Ledger`.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

use super::columns::Columns;
use super::moments::moment;

/// It is borrowed only between calls to JavaScript, where a record's getter may call back in.
#[wasm_bindgen]
#[derive(Default)]
pub struct Ledger(pub(super) RefCell<crate::Ledger<JsValue>>);

#[wasm_bindgen]
impl Ledger {
    /// Starts empty.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// How many records it holds.
    pub fn size(&self) -> usize {
        self.0.borrow().size()
    }

    /// Takes all of an array's records, or none.
    pub fn append(&self, columns: &Columns) -> Result<(), JsValue> {
        let batch = columns.batch();
        self.0.borrow_mut().append(batch)
    }

    /// Starts again, with no records, fault or prune.
    pub fn clear(&self) {
        self.0.take();
    }

    /// Forgets a failed append.
    #[wasm_bindgen(js_name = clearFault)]
    pub fn clear_fault(&self) {
        self.0.borrow_mut().clear_fault();
    }

    /// Drops the records stamped before an instant.
    pub fn prune(&self, before: JsValue) -> Result<(), JsValue> {
        self.0.borrow_mut().prune(moment(before, "before")?);
        Ok(())
    }
}
