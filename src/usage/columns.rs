//! Records as JavaScript hands them over: a few hundred at a time, in flat arrays.
//!
//! Reading objects from wasm costs several calls a field. So JavaScript copies each record's
//! fields here without judging them, and this module checks them. The writer is
//! `pkg-template/plugin/columns.ts`.

use crate::input::given::whole;
use crate::input::limits;
use crate::time::instant::Instant;
use crate::time::timestamp::TimestampReader;
use crate::usage::record::{Field, Record, Usage, is_account_length};

// A record's kind.
const KNOWN: i32 = 0;
const UNKNOWN: i32 = 1;
const NOT_AN_OBJECT: i32 = 2;

// In place of a length or an amount. Any other negative number is a value of the wrong type.
const ABSENT: i32 = -1;
const SPILLED: i32 = -2;

/// Some records, unchecked.
#[derive(Clone, Copy, Debug)]
pub struct Columns<'a> {
    /// Nine a record: its kind; the lengths of `at`, `account` and `modelKeyId`; the number that
    /// stands for the account (negative if it is of no interest); and the four amounts. In an
    /// unknown turn, the lengths of `turn` and `launch` replace the first two amounts.
    pub rows: &'a [i32],
    /// What does not fit in a row, in order: a `Date`, a numbered turn, a large or bad amount.
    pub spilled: &'a [f64],
    /// Each record's `at` and `modelKeyId`, end to end.
    ///
    /// Lengths count UTF-16 units, so they are off after a character outside ASCII. No valid value
    /// has one, and reading stops at the record that does.
    pub text: &'a [u8],
}

/// The first bad field of a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The record's position in the chunk.
    pub row: usize,
    /// Its bad field.
    pub field: Field,
}

impl<'a> Columns<'a> {
    /// Checks each record and passes it on. An unknown turn is named by its row.
    ///
    /// `read_key` gives `None` for a bad key id, and `Some(None)` for one of no interest.
    #[inline(always)]
    pub fn decode<Key>(
        mut self,
        mut read_key: impl FnMut(&[u8]) -> Option<Option<Key>>,
        mut take: impl FnMut(Record<usize, usize, Key>),
    ) -> Result<(), Fault> {
        let mut timestamps = TimestampReader::default();
        for (row, cells) in self.rows.as_chunks().0.iter().enumerate() {
            let record = self.read(row, cells, &mut timestamps, &mut read_key);
            take(record.map_err(|field| Fault { row, field })?);
        }
        Ok(())
    }

    #[inline(always)]
    fn read<Key>(
        &mut self,
        row: usize,
        &[kind, at_length, account_length, key_length, account, a, b, c, d]: &[i32; 9],
        timestamps: &mut TimestampReader,
        read_key: &mut impl FnMut(&[u8]) -> Option<Option<Key>>,
    ) -> Result<Record<usize, usize, Key>, Field> {
        match kind {
            KNOWN | UNKNOWN => {}
            NOT_AN_OBJECT => return Err(Field::Whole),
            _ => return Err(Field::Known),
        }
        let at = match at_length {
            SPILLED => self.next_number().and_then(Instant::from_millis),
            length => timestamps.read(self.next_text(length)),
        }
        .ok_or(Field::At)?;
        let account = match account_length {
            ABSENT => None,
            length if is_account_length(length as usize) => usize::try_from(account).ok(),
            _ => return Err(Field::Account),
        };
        let key = match key_length {
            ABSENT => None,
            length => read_key(self.next_text(length)).ok_or(Field::ModelKeyId)?,
        };
        let usage = match kind {
            KNOWN if a | b | c | d >= 0 => Usage::of([a, b, c, d].map(|n| u64::from(n as u32)))?,
            KNOWN => Usage::of([a, b, c, d].map(|cell| self.amount(cell).unwrap_or(u64::MAX)))?,
            _ => self.check_turn(a, b).map(|()| Usage::Unknown(row))?,
        };
        Ok(Record { at, account, key, usage })
    }

    fn amount(&mut self, cell: i32) -> Option<u64> {
        if cell == SPILLED { whole(self.next_number()?) } else { u64::try_from(cell).ok() }
    }

    fn check_turn(&mut self, turn_length: i32, launch_length: i32) -> Result<(), Field> {
        let fits = |length: i32| length as usize <= limits::NAME_LENGTH;
        if !(fits(turn_length) || turn_length == SPILLED && self.amount(SPILLED).is_some()) {
            return Err(Field::Turn);
        }
        if fits(launch_length) || launch_length == ABSENT { Ok(()) } else { Err(Field::Launch) }
    }

    fn next_number(&mut self) -> Option<f64> {
        self.spilled.split_off_first().copied()
    }

    /// Empty, and so valid as nothing, if the length is negative or the text is used up.
    #[inline(always)]
    fn next_text(&mut self, length: i32) -> &'a [u8] {
        self.text.split_off(..length as usize).unwrap_or_default()
    }
}
