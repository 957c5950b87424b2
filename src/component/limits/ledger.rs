//! The `ledger` resource.

use std::cell::RefCell;

use super::packed::Packed;
use super::records::read_array;
use super::{read_question, wit};
use crate::{Batch, Count, Error, Instant, Question, Records};

/// The ledger of `check` is one of these too.
#[derive(Default)]
pub(in crate::component) struct Ledger(RefCell<crate::Ledger>);

impl Ledger {
    /// Says how many records it took.
    pub fn take(&self, batch: Result<Batch, Error>) -> Result<u32, Error> {
        let mut ledger = self.0.borrow_mut();
        let before = ledger.size();
        ledger.append(batch)?;
        Ok((ledger.size() - before) as u32)
    }
}

impl Records for &Ledger {
    type Error = Error;

    fn count(self, question: &Question<'_>) -> Result<Vec<Count>, Error> {
        self.0.borrow_mut().count(question)
    }
}

impl wit::GuestLedger for Ledger {
    fn new() -> Self {
        Self::default()
    }

    fn append(&self, records: String) -> Result<u32, wit::Error> {
        Ok(self.take(read_array(&records, "records").and_then(Batch::check))?)
    }

    fn append_packed(&self, records: wit::Packed) -> Result<u32, wit::Error> {
        Ok(self.take(Packed::read(&records).and_then(|packed| Batch::check(packed.records())))?)
    }

    fn size(&self) -> u32 {
        self.0.borrow().size() as u32
    }

    fn keep_from(&self, question: String) -> Result<String, wit::Error> {
        let question = read_question(&question)?;
        Ok(question.quotas.keep_from(question.terms.now)?.to_string())
    }

    fn prune(&self, before: String) -> Result<(), wit::Error> {
        self.0.borrow_mut().prune(Instant::check(&before.as_str().into(), "before")?);
        Ok(())
    }

    fn clear_fault(&self) {
        self.0.borrow_mut().clear_fault();
    }

    fn clear(&self) {
        self.0.take();
    }
}
