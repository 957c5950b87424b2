//! Records as JavaScript hands them over: a few hundred at a time, in flat arrays.
//!
//! Reading objects from wasm costs several calls a field. So JavaScript copies each record's
//! fields here without judging them, and this module checks them. The writer is
//! `pkg-template/plugin/columns.ts`.

use crate::given::whole;
use crate::instant::Instant;
use crate::key::KeyId;
use crate::limits;
use crate::record::{Field, Record, Usage, is_account_length};
use crate::timestamp::TimestampReader;

// A record's kind.
const KNOWN: i32 = 0;
const UNKNOWN: i32 = 1;
const NOT_AN_OBJECT: i32 = 2;

// In place of a string's length. Any other negative number is a value of the wrong type.
const ABSENT: i32 = -1;
const NUMERIC: i32 = -2;

/// Some records, unchecked.
#[derive(Clone, Copy, Debug)]
pub struct Columns<'a> {
    /// Five a record: its kind, the lengths of `at`, `account` and `modelKeyId`, and the number
    /// that stands for the account (negative if it is of no interest).
    pub shapes: &'a [i32],
    /// Five a record: `at` if it is a `Date`, then the four amounts. For an unknown turn, those
    /// give way to the lengths of `turn` and `launch`, and `turn` if it is a number.
    pub numbers: &'a [f64],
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

impl Columns<'_> {
    /// Checks each record and passes it on. An unknown turn is named by its row.
    #[inline]
    pub fn decode(self, mut take: impl FnMut(Record<usize, usize>)) -> Result<(), Fault> {
        let mut reader = RowReader { text: self.text, timestamps: TimestampReader::default() };
        let mut numbers = self.numbers.as_chunks().0.iter();
        for (row, shape) in self.shapes.as_chunks().0.iter().enumerate() {
            let numbers = numbers.next().ok_or(Fault { row, field: Field::Whole })?;
            take(reader.read(row, shape, numbers).map_err(|field| Fault { row, field })?);
        }
        Ok(())
    }
}

struct RowReader<'a> {
    text: &'a [u8],
    timestamps: TimestampReader,
}

impl<'a> RowReader<'a> {
    #[inline]
    fn read(
        &mut self,
        row: usize,
        &[kind, at_length, account_length, key_length, account]: &[i32; 5],
        &[date, ref amounts @ ..]: &[f64; 5],
    ) -> Result<Record<usize, usize>, Field> {
        match kind {
            KNOWN | UNKNOWN => {}
            NOT_AN_OBJECT => return Err(Field::Whole),
            _ => return Err(Field::Known),
        }
        let at = match at_length {
            NUMERIC => Instant::from_millis(date),
            length => self.next_text(length).and_then(|text| self.timestamps.read(text)),
        }
        .ok_or(Field::At)?;
        let account = match account_length {
            ABSENT => None,
            length if is_account_length(length as usize) => usize::try_from(account).ok(),
            _ => return Err(Field::Account),
        };
        let key = match key_length {
            ABSENT => None,
            length => Some(self.next_text(length).and_then(KeyId::parse).ok_or(Field::ModelKeyId)?),
        };
        let usage = if kind == KNOWN {
            Usage::of(amounts.map(|amount| whole(amount).unwrap_or(u64::MAX)))?
        } else {
            check_turn(amounts)?;
            Usage::Unknown(row)
        };
        Ok(Record { at, account, key, usage })
    }

    #[inline]
    fn next_text(&mut self, length: i32) -> Option<&'a [u8]> {
        self.text.split_off(..usize::try_from(length).ok()?)
    }
}

fn check_turn(&[turn_length, launch_length, number, _]: &[f64; 4]) -> Result<(), Field> {
    let fits = |length| (0.0..=limits::NAME_LENGTH as f64).contains(&length);
    if !(fits(turn_length) || turn_length == f64::from(NUMERIC) && whole(number).is_some()) {
        return Err(Field::Turn);
    }
    if !(fits(launch_length) || launch_length == f64::from(ABSENT)) {
        return Err(Field::Launch);
    }
    Ok(())
}
