//! A file of records, as a JSON array or as JSON Lines, read a piece at a time.

use std::mem;

use memchr::{memchr_iter, memrchr};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::picker::{Members, Picker};
use crate::input::error::{Code, Error};
use crate::input::json::{self, BOM, Json};
use crate::input::limits;
use crate::usage::field::Field;
use crate::usage::ledger::Batch;
use crate::usage::raw_record::{RawRecord, STANDS_TWICE};
use crate::usage::record::Checker;

const COMMENT: &str = "it has a comment";

/// Reads one file. Each error names the file and the line.
#[derive(Debug, Default)]
pub struct RecordFile {
    name: String,
    may_lack_owners: bool,
    /// The bytes that are not yet read, and the lines that came before them.
    pending: Vec<u8>,
    lines_before: usize,
    /// A record that spans many pieces is tried again only when it has doubled.
    retry_at: usize,
    place: Place,
    records: usize,
    has_array: bool,
    names_an_owner: bool,
}

/// What may come next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Place {
    /// A record or an array of them.
    #[default]
    Outside,
    /// A record or `]`.
    ArrayStart,
    /// `,` or `]`.
    AfterRecord,
    /// A record.
    AfterComma,
}

impl RecordFile {
    /// `name` is what errors call the file.
    pub fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    /// For a caller whose quotas all count every record, whoever it names.
    pub fn may_lack_owners(self, may_lack_owners: bool) -> Self {
        Self { may_lack_owners, ..self }
    }

    /// Takes the file's next bytes, and gives the records that they complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<Batch, Error> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() < self.retry_at {
            return Ok(Batch::default());
        }
        // Cut after a brace, a number or a character is never split, and so never looks malformed.
        let end = memrchr(b'}', &self.pending).map_or(0, |brace| brace + 1);
        let batch = self.read_up_to(end, false)?;
        limits::check_line(&self.name, self.lines_before + 1, self.pending.len())?;
        self.retry_at = (self.pending.len() * 2).min(limits::LINE_LENGTH + 1);
        Ok(batch)
    }

    /// Ends the file, and gives its last records.
    pub fn finish(&mut self) -> Result<Batch, Error> {
        let batch = self.read_up_to(self.pending.len(), true)?;
        if self.place != Place::Outside {
            return Err(self.malformed(self.lines_before + 1, "the array is never closed"));
        }
        // A failed export, or a misspelt field, must not read as no usage.
        let problem = match self.records {
            0 if !self.has_array => "is empty, expected records, or [] if there are none yet",
            1.. if !self.names_an_owner && !self.may_lack_owners => {
                "has no record with an account or a modelKeyId, so no quota on either counts any"
            }
            _ => return Ok(batch),
        };
        Err(Error::new(Code::BadRecords, &self.name, problem))
    }

    fn read_up_to(&mut self, end: usize, is_last: bool) -> Result<Batch, Error> {
        let mut pending = mem::take(&mut self.pending);
        if self.records == 0 {
            json::refuse_utf16(&self.name, &pending)?;
        }
        let (batch, used) = self.read(pending.get(..end).unwrap_or_default(), is_last)?;
        self.lines_before = self.line_at(&pending, used) - 1;
        pending.drain(..used);
        self.pending = pending;
        Ok(batch)
    }

    /// Reads every whole record, and says how many bytes they took.
    fn read(&mut self, text: &[u8], is_last: bool) -> Result<(Batch, usize), Error> {
        let (mut batch, mut checker) = (Batch::default(), Checker::default());
        let mut rest = text;
        loop {
            rest = rest.trim_ascii_start();
            let offset = text.len() - rest.len();
            (self.place, rest) = match (self.place, rest) {
                (_, []) => return Ok((batch, offset)),
                (Place::Outside, [b'[', rest @ ..]) => {
                    self.has_array = true;
                    (Place::ArrayStart, rest)
                }
                (Place::ArrayStart | Place::AfterRecord, [b']', rest @ ..]) => {
                    (Place::Outside, rest)
                }
                (Place::AfterRecord, [b',', rest @ ..]) => (Place::AfterComma, rest),
                (_, [b'/' | b'#', ..]) => {
                    return Err(self.malformed(self.line_at(text, offset), COMMENT));
                }
                (Place::AfterComma, [b']', ..]) | (Place::Outside, [b',', ..]) => {
                    let last = text.get(..=offset).and_then(|read| memrchr(b',', read));
                    return Err(self
                        .malformed(self.line_at(text, last.unwrap_or(offset)), "trailing comma"));
                }
                (Place::AfterRecord, _) => {
                    return Err(self.malformed(self.line_at(text, offset), "expected `,` or `]`"));
                }
                (Place::Outside, _) if rest.starts_with(BOM) => {
                    (Place::Outside, rest.get(BOM.len()..).unwrap_or_default())
                }
                (Place::Outside, _) if self.records == 0 && looks_like_csv(rest) => {
                    let cause = "it looks like CSV. Save the records as JSON or JSON Lines";
                    return Err(self.malformed(self.line_at(text, offset), cause));
                }
                (place, _) => {
                    let (mut picker, mut raw) = (Picker::new(rest), RawRecord::default());
                    if picker.fill(&mut raw).is_none() {
                        if !is_last && is_cut_short(rest) {
                            return Ok((batch, offset));
                        }
                        return Err(self.fault_in(rest, self.line_at(text, offset), &picker));
                    }
                    self.take(&mut raw, &mut batch, &mut checker)
                        .map_err(|error| self.placed(error, self.line_at(text, offset)))?;
                    let next = if place == Place::Outside { place } else { Place::AfterRecord };
                    (next, picker.rest())
                }
            };
        }
    }

    fn take(
        &mut self,
        raw: &mut RawRecord<'_>,
        batch: &mut Batch,
        checker: &mut Checker,
    ) -> Result<(), Error> {
        raw.loosen();
        batch.push_raw(raw, self.records, checker)?;
        self.records += 1;
        self.names_an_owner |= !raw.account.is_absent() || !raw.model_key_id.is_absent();
        Ok(())
    }

    /// Why the picker found no record at the start of `text`.
    fn fault_in(&self, text: &[u8], line: usize, picker: &Picker<'_>) -> Error {
        match <Json>::deserialize(&mut serde_json::Deserializer::from_slice(text)) {
            Ok(Json::Object(_)) if picker.met_a_repeat => self.malformed(line, STANDS_TWICE),
            Ok(Json::Object(_)) => self.malformed(line, "it has text that is not valid Unicode"),
            Ok(other) => self.placed(Field::Whole.error(self.records, &other.given()), line),
            Err(error) => {
                // At the very start of a line, the fault is in the line before it.
                let further = error.line().saturating_sub(1 + usize::from(error.column() <= 1));
                self.malformed(line + further, &cause(&error, text))
            }
        }
    }

    fn placed(&self, mut error: Error, line: usize) -> Error {
        error.path = format!("{}:{line}: {}", self.name, error.path);
        error
    }

    fn line_at(&self, text: &[u8], offset: usize) -> usize {
        self.lines_before + memchr_iter(b'\n', text.get(..offset).unwrap_or(text)).count() + 1
    }

    fn malformed(&self, line: usize, cause: &str) -> Error {
        Error::new(Code::BadFile, format!("{}:{line}", self.name), format!("is not JSON: {cause}"))
    }
}

fn is_cut_short(text: &[u8]) -> bool {
    let value = IgnoredAny::deserialize(&mut serde_json::Deserializer::from_slice(text));
    value.is_err_and(|error| error.is_eof())
}

/// A piece may end at any `}`, so looking further would make the error depend on the pieces.
fn looks_like_csv(text: &[u8]) -> bool {
    let mut start = text.iter().take(4096).take_while(|byte| !b"{}".contains(byte));
    start.any(|byte| b",;\t".contains(byte))
}

/// serde_json takes a comment for a bad key or value.
fn cause(error: &serde_json::Error, text: &[u8]) -> String {
    let line = text.split(|&byte| byte == b'\n').nth(error.line().saturating_sub(1));
    match line.and_then(|line| line.get(error.column().checked_sub(1)?..)) {
        Some([b'/', b'/' | b'*', ..] | [b'#', ..]) => COMMENT.into(),
        _ => json::cause(error),
    }
}

impl<'a> Members<'a> for RawRecord<'a> {
    #[inline(always)]
    fn take(&mut self, name: &[u8], picker: &mut Picker<'a>) -> Option<()> {
        if let Some(place) = self.place(name) {
            return picker.value(place);
        }
        if picker.skip_strictly()? != b"null" {
            self.note_other(name);
        }
        Some(())
    }
}
