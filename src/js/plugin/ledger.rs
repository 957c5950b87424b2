//! The records behind a JavaScript `Ledger`.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::columns::Columns;
use super::moments::moment;
use crate::log::Mirror;

/// It is borrowed only between calls to JavaScript, where a record's getter may call back in.
#[wasm_bindgen]
#[derive(Default)]
pub struct Ledger {
    /// A plain ledger is the mirror of no log.
    pub(super) mirror: Rc<RefCell<Mirror<JsValue>>>,
    pub(super) with_holds: bool,
}

#[wasm_bindgen]
impl Ledger {
    /// Starts empty.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// How many records it holds.
    pub fn size(&self) -> usize {
        self.mirror.borrow().ledger.size()
    }

    /// Takes all of an array's records, or none.
    pub fn append(&self, columns: &Columns) -> Result<(), JsValue> {
        let batch = columns.batch();
        self.mirror.borrow_mut().ledger.append(batch)
    }

    /// Starts again, with no records, fault or prune.
    pub fn clear(&self) {
        self.mirror.take();
    }

    /// Forgets a failed append.
    #[wasm_bindgen(js_name = clearFault)]
    pub fn clear_fault(&self) {
        self.mirror.borrow_mut().ledger.clear_fault();
    }

    /// Drops the records stamped before an instant.
    pub fn prune(&self, before: JsValue) -> Result<(), JsValue> {
        self.mirror.borrow_mut().ledger.prune(moment(before, "before")?);
        Ok(())
    }
}
