//! Records on their way into a ledger, which takes all of them or none.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::input::error::Error;
use crate::input::limits;
use crate::usage::raw_record::RawRecord;
use crate::usage::record::{Record, Usage};

pub(super) type Staged = Record<usize, Rc<str>>;

/// Small blocks are freed one by one as the ledger takes them in, and their memory is used again.
const BLOCK: usize = 512;

/// Checked records that are not yet in a ledger.
#[derive(Debug, Default)]
pub struct Batch {
    pub(super) accounts: Vec<String>,
    pub(super) blocks: Vec<Vec<Staged>>,
    pub(super) len: usize,
    pub(super) turn_text: usize,
    account_text: usize,
}

impl Batch {
    /// Checks every record.
    pub fn check<'a>(records: impl ExactSizeIterator<Item = RawRecord<'a>>) -> Result<Self, Error> {
        limits::check_records(records.len())?;
        let mut stage = Stage::default();
        for (index, raw) in records.enumerate() {
            stage.push(raw.check(index)?);
        }
        Ok(stage.batch)
    }

    /// Names the next account number, counting from zero.
    pub fn name_account(&mut self, name: String) {
        self.account_text += name.len();
        self.accounts.push(name);
    }

    /// Replaces each account's name.
    pub fn rename_accounts(&mut self, rename: impl Fn(&str) -> String) {
        self.accounts.iter_mut().for_each(|name| *name = rename(name));
    }

    /// Adds a record, whose account is one of the numbers named so far.
    pub fn push(&mut self, record: Record<usize, Rc<str>>) {
        self.len += 1;
        if let Usage::Unknown(turn) = &record.usage {
            self.turn_text += turn.len();
        }
        match self.blocks.last_mut() {
            Some(block) if block.len() < BLOCK => block.push(record),
            _ => self.blocks.push(vec![record]),
        }
    }

    /// Refuses a batch that no ledger could take, before it fills the memory.
    pub fn check_size(&self) -> Result<(), Error> {
        super::check_size(self.len, self.accounts.len(), self.turn_text + self.account_text)
    }

    pub(super) fn records(&self) -> impl Iterator<Item = &Staged> {
        self.blocks.iter().flatten()
    }
}

/// A batch, and the numbers that it has given to accounts.
#[derive(Default)]
pub(crate) struct Stage {
    pub(crate) batch: Batch,
    accounts: FxHashMap<String, usize>,
}

impl Stage {
    pub(crate) fn push(&mut self, Record { at, account, key, usage }: Record<&str, String>) {
        let account = account.map(|name| {
            self.accounts.get(name).copied().unwrap_or_else(|| {
                let number = self.accounts.len();
                self.accounts.insert(name.to_owned(), number);
                self.batch.name_account(name.to_owned());
                number
            })
        });
        let usage = match usage {
            Usage::Tokens(tokens) => Usage::Tokens(tokens),
            Usage::Unknown(turn) => Usage::Unknown(turn.into()),
        };
        self.batch.push(Record { at, account, key, usage });
    }
}
