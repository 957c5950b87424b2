//! The `ledger` resource.

use std::cell::RefCell;

use super::{answers, convert, ledgers, wit};
use crate::Batch;

pub(super) struct Ledger(RefCell<crate::Ledger>);

impl ledgers::GuestLedger for Ledger {
    fn new() -> Self {
        Self(RefCell::default())
    }

    fn append(&self, records: Vec<wit::UsageRecord>) -> Result<u32, wit::Error> {
        self.0.borrow_mut().append(Batch::check(records.iter().map(convert::record)))?;
        Ok(records.len() as u32)
    }

    fn may_launch(
        &self,
        input: ledgers::Question,
        subject: wit::Subject,
    ) -> Result<Option<wit::Refusal>, wit::Error> {
        answers::refusal(&input.into(), subject, &mut *self.0.borrow_mut())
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
        answers::report(&input.into(), subject, &mut *self.0.borrow_mut())
    }
}

impl From<ledgers::Question> for wit::Question {
    fn from(ledgers::Question { daily, keys, lineages, now, until }: ledgers::Question) -> Self {
        Self { daily, keys, records: Vec::new(), lineages, now, until }
    }
}
