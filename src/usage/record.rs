//! One turn's usage, and the one checker that every record passes through.

use crate::input::given::whole;
use crate::input::limits::NAME_LENGTH;
use crate::quota::count::Count;
use crate::quota::key::KeyId;
use crate::quota::unit::billionths;
use crate::time::instant::Instant;
use crate::time::timestamp::TimestampReader;
use crate::usage::field::Field;

/// A checked record. Its names stay with its source, which has its own cheap way to compare them.
#[derive(Clone, Copy, Debug)]
// A batch keeps millions of them, each beside a number of four bytes.
#[repr(Rust, packed(4))]
pub(crate) struct Record {
    pub at: Instant,
    pub key: Option<KeyId>,
    pub kind: Kind,
    /// The sum of its four amounts.
    pub tokens: u64,
    /// In billionths of a dollar.
    pub cost: u64,
}

/// How much is known of a turn. What is not known is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Priced,
    /// It has tokens, and no valid cost.
    Unpriced,
    Unknown,
}

impl Record {
    /// A turn of no tokens needs no cost.
    #[inline(always)]
    pub fn known(at: Instant, key: Option<KeyId>, tokens: u64, cost: Option<u64>) -> Self {
        let kind = if cost.is_some() || tokens == 0 { Kind::Priced } else { Kind::Unpriced };
        Self { at, key, kind, tokens, cost: cost.unwrap_or(0) }
    }

    #[inline(always)]
    pub fn count(self) -> Count {
        let unpriced = (self.kind == Kind::Unpriced).into();
        Count { tokens: self.tokens.into(), cost: self.cost.into(), unpriced, unknown_turns: 0 }
    }
}

/// As much of a field as checking it takes.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    not(feature = "js-plugin"),
    expect(dead_code, reason = "some come only from JavaScript")
)]
pub(crate) enum Value<'a> {
    Missing,
    Null,
    Flag(bool),
    /// A number that is already known to be whole and in range.
    Whole(u64),
    Number(f64),
    /// A date, in epoch milliseconds.
    Date(f64),
    /// The text of `at` or `modelKeyId`.
    Text(&'a [u8]),
    /// Any other text, by its length in UTF-16 code units.
    Name(usize),
    Other,
}

/// A record in whatever form its source has it.
pub(crate) trait Unchecked {
    fn value(&self, field: Field) -> Value<'_>;
}

/// Checks records one after another.
#[derive(Default)]
pub(crate) struct Checker(TimestampReader);

impl Checker {
    /// The record, or its first bad field.
    #[inline(always)]
    pub fn check(&mut self, record: &impl Unchecked) -> Result<Record, Field> {
        let is_known = match record.value(Field::Known) {
            Value::Missing => true,
            Value::Flag(is_known) => is_known,
            _ => return Err(Field::Known),
        };
        let at = match record.value(Field::At) {
            Value::Text(text) => self.0.read(text).map(Instant),
            Value::Date(millis) => Instant::from_millis(millis),
            _ => None,
        };
        let at = at.ok_or(Field::At)?;
        match record.value(Field::Account) {
            Value::Name(1..=NAME_LENGTH) | Value::Missing | Value::Null => {}
            _ => return Err(Field::Account),
        }
        let key = match record.value(Field::ModelKeyId) {
            Value::Text(text) => Some(KeyId::parse(text).ok_or(Field::ModelKeyId)?),
            Value::Missing | Value::Null => None,
            _ => return Err(Field::ModelKeyId),
        };
        if !is_known {
            return check_turn(record).map(|()| Record {
                at,
                key,
                kind: Kind::Unknown,
                tokens: 0,
                cost: 0,
            });
        }
        let tokens = amount(record, Field::Input)?
            + amount(record, Field::Output)?
            + amount(record, Field::CacheWrite)?
            + amount(record, Field::CacheRead)?;
        // A bad cost is no fault of the record's: it fails only a budget in dollars that counts it.
        let cost = if let Value::Number(dollars) = record.value(Field::Cost) {
            billionths(dollars)
        } else {
            None
        };
        Ok(Record::known(at, key, tokens, cost))
    }
}

#[inline(always)]
fn amount(record: &impl Unchecked, field: Field) -> Result<u64, Field> {
    match record.value(field) {
        Value::Whole(amount) => Ok(amount),
        Value::Number(number) => whole(number).ok_or(field),
        _ => Err(field),
    }
}

#[inline(always)]
fn check_turn(record: &impl Unchecked) -> Result<(), Field> {
    if !matches!(record.value(Field::Turn), Value::Name(..=NAME_LENGTH)) {
        amount(record, Field::Turn)?;
    }
    match record.value(Field::Launch) {
        Value::Name(..=NAME_LENGTH) | Value::Missing | Value::Null => Ok(()),
        _ => Err(Field::Launch),
    }
}
