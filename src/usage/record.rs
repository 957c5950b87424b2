//! One turn's usage, and what each of its fields must be.

use crate::input::error::{Code, Error};
use crate::input::given::{A_WHOLE_NUMBER, Given, MAX_SAFE_INTEGER};
use crate::input::limits;
use crate::quota::key::KeyId;
use crate::time::instant::{AN_INSTANT, Instant};

pub(crate) const AN_ACCOUNT: &str = "an account name or null";
pub(crate) const A_KEY_ID_OR_NULL: &str = "a key id of 12 hex digits or null";

/// A checked record. Each adapter has its own cheap way to name an account, a turn and a key.
#[derive(Clone, Debug, PartialEq)]
pub struct Record<Account, Turn, Key = KeyId> {
    /// When the turn happened.
    pub at: Instant,
    /// The account that it ran on.
    pub account: Option<Account>,
    /// The model key that it used.
    pub key: Option<Key>,
    /// What it spent.
    pub usage: Usage<Turn>,
}

/// What a turn spent.
#[derive(Clone, Debug, PartialEq)]
pub enum Usage<Turn> {
    /// The sum of its four amounts.
    Tokens(u64),
    /// Nobody knows. Equal values are the same turn.
    Unknown(Turn),
}

impl<Turn> Usage<Turn> {
    /// Sums input, output, cache write and cache read, or names the first that is too large.
    #[inline]
    pub fn of(amounts: [u64; 4]) -> Result<Self, Field> {
        let fields = [Field::Input, Field::Output, Field::CacheWrite, Field::CacheRead];
        let mut total = 0_u64;
        for (amount, field) in amounts.into_iter().zip(fields) {
            if amount > MAX_SAFE_INTEGER {
                return Err(field);
            }
            total = total.wrapping_add(amount);
        }
        Ok(Self::Tokens(total))
    }
}

/// The part of a record that is bad, in the order they are checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named for its field")]
pub enum Field {
    /// The record itself.
    Whole,
    Known,
    At,
    Account,
    ModelKeyId,
    Input,
    Output,
    CacheWrite,
    CacheRead,
    Turn,
    Launch,
}

impl Field {
    /// The field's name in a record. `None` for the record itself.
    pub fn name(self) -> Option<&'static str> {
        Some(match self {
            Self::Whole => return None,
            Self::Known => "known",
            Self::At => "at",
            Self::Account => "account",
            Self::ModelKeyId => "modelKeyId",
            Self::Input => "input",
            Self::Output => "output",
            Self::CacheWrite => "cacheWrite",
            Self::CacheRead => "cacheRead",
            Self::Turn => "turn",
            Self::Launch => "launch",
        })
    }

    /// The error for finding `found` in this field of the record at `index`.
    pub fn error(self, index: usize, found: &Given) -> Error {
        let path = match self.name() {
            Some(name) => format!("records[{index}].{name}"),
            None => format!("records[{index}]"),
        };
        let is_name = matches!(self, Self::Account | Self::Turn | Self::Launch);
        if is_name && found.text().is_some_and(limits::name_is_too_long) {
            return limits::long_name(&path);
        }
        let expected = match self {
            Self::At => return Error::unexpected(Code::BadTime, &path, found, AN_INSTANT),
            Self::Whole => "an object",
            Self::Known => "true, false or no such field",
            Self::Account => AN_ACCOUNT,
            Self::ModelKeyId => A_KEY_ID_OR_NULL,
            Self::Input | Self::Output | Self::CacheWrite | Self::CacheRead => A_WHOLE_NUMBER,
            Self::Turn => "a string or a whole number",
            Self::Launch => "a string",
        };
        Error::unexpected(Code::BadRecord, &path, found, expected)
    }
}

/// Whether a name of this many UTF-16 code units can be an account.
#[inline]
pub(crate) fn is_account_length(length: usize) -> bool {
    (1..=limits::NAME_LENGTH).contains(&length)
}
