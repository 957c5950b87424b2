//! Records on their way into a ledger, which takes all of them or none.

use std::borrow::Borrow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::input::error::Error;
use crate::input::limits;
use crate::usage::raw_record::RawRecord;
use crate::usage::record::{Checker, Kind, Record};

/// Small blocks are freed one by one as the ledger takes them in, and their memory is used again.
const BLOCK: usize = 512;

/// Checked records that are not yet in a ledger.
#[derive(Debug, Default)]
pub struct Batch {
    /// By number. Records with no account have the empty name.
    pub(crate) accounts: Vec<String>,
    numbers: FxHashMap<String, usize>,
    /// Each record with its account's number.
    pub(super) blocks: Vec<Vec<(Record, usize)>>,
    /// The names of the unknown turns among them, in order.
    pub(super) turns: Vec<Rc<str>>,
    pub(super) len: usize,
    pub(super) turn_text: usize,
    account_text: usize,
}

impl Batch {
    /// Checks every record.
    pub fn check<'a>(
        records: impl IntoIterator<Item: Borrow<RawRecord<'a>>, IntoIter: ExactSizeIterator>,
    ) -> Result<Self, Error> {
        let (records, mut batch, mut checker) =
            (records.into_iter(), Self::default(), Checker::default());
        limits::check_records(records.len())?;
        for (index, raw) in records.enumerate() {
            batch.push_raw(raw.borrow(), index, &mut checker)?;
        }
        batch.check_size().map(|()| batch)
    }

    pub(crate) fn push_raw(
        &mut self,
        raw: &RawRecord<'_>,
        index: usize,
        checker: &mut Checker,
    ) -> Result<(), Error> {
        let (record, name) = (raw.check(index, checker)?, raw.account.text().unwrap_or_default());
        let account = self.numbers.get(name).copied().unwrap_or_else(|| {
            self.numbers.insert(name.to_owned(), self.accounts.len());
            self.name_account(name.to_owned())
        });
        self.push(record, account, || raw.turn_name());
        Ok(())
    }

    /// Gives an account the next number.
    pub(crate) fn name_account(&mut self, name: String) -> usize {
        self.account_text += name.len();
        self.accounts.push(name);
        self.accounts.len() - 1
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, record: Record, account: usize, turn: impl FnOnce() -> String) {
        self.len += 1;
        if record.kind == Kind::Unknown {
            let turn = turn();
            self.turn_text += turn.len();
            self.turns.push(turn.into());
        }
        match self.blocks.last_mut() {
            Some(block) if block.len() < BLOCK => block.push((record, account)),
            Some(_) => self.blocks.push_mut(Vec::with_capacity(BLOCK)).push((record, account)),
            None => self.blocks.push(vec![(record, account)]),
        }
    }

    /// Refuses a batch that no ledger could take, before it fills the memory.
    pub(crate) fn check_size(&self) -> Result<(), Error> {
        limits::check_ledger(self.len, self.accounts.len(), self.turn_text + self.account_text)
    }
}
