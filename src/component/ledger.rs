//! The `ledger` resource.

use std::cell::{OnceCell, RefCell};

use super::{Counter, answers, convert, ledgers, wit};
use crate::{Batch, Error, Ledger, Question, Quotas};

#[derive(Default)]
pub(super) struct Book {
    ledger: RefCell<Ledger>,
    /// The first append that failed. Without its records, a count would be low.
    fault: OnceCell<Error>,
}

impl ledgers::GuestLedger for Book {
    fn new() -> Self {
        Self::default()
    }

    fn append(&self, records: Vec<wit::UsageRecord>) -> Result<u32, wit::Error> {
        let batch = Batch::check(records.iter().map(convert::record));
        match batch.and_then(|batch| self.ledger.borrow_mut().append(batch)) {
            Ok(()) => Ok(records.len() as u32),
            Err(error) => {
                self.fault.get_or_init(|| error.clone());
                Err(error.into())
            }
        }
    }

    fn may_launch(
        &self,
        input: ledgers::Question,
        subject: wit::Subject,
    ) -> Result<Option<wit::Refusal>, wit::Error> {
        answers::refusal(&input.into(), subject, self.counter())
    }

    fn must_stop(
        &self,
        input: ledgers::Question,
        subject: wit::Subject,
    ) -> Result<Option<wit::Refusal>, wit::Error> {
        self.may_launch(input, subject)
    }

    fn report(
        &self,
        input: ledgers::Question,
        subject: Option<wit::Subject>,
    ) -> Result<Vec<wit::Entry>, wit::Error> {
        answers::report(&input.into(), subject, self.counter())
    }
}

impl Book {
    fn counter(&self) -> impl Counter {
        |quotas: &Quotas, question: &Question| match self.fault.get() {
            Some(fault) => Err(fault.clone()),
            None => self.ledger.borrow_mut().count(quotas, question),
        }
    }
}

impl From<ledgers::Question> for wit::Question {
    fn from(ledgers::Question { daily, keys, lineages, now, until }: ledgers::Question) -> Self {
        Self { daily, keys, records: Vec::new(), lineages, now, until }
    }
}
