//! A record's fields, and the error for each.

use crate::input::error::{Code, Error};
use crate::input::given::{A_WHOLE_NUMBER, Given};
use crate::input::limits;
use crate::input::text::Excerpt;
use crate::quota::owner::{A_KEY_ID_OR_NULL, AN_ACCOUNT};
use crate::time::instant::AN_INSTANT;

/// The parts of a record, in the order they are checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    Cost,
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
            Self::Cost => "cost",
            Self::Turn => "turn",
            Self::Launch => "launch",
        })
    }

    /// The owner's field that another name, such as `accountId`, was likely meant to be. Ignoring
    /// it where the real field is absent would count the record for nobody.
    pub fn meant_by(name: &str) -> Option<Self> {
        let letters =
            name.bytes().filter(u8::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase());
        let is_any = |all: [&str; 3]| all.iter().any(|one| letters.clone().eq(one.bytes()));
        let field = match () {
            () if is_any(["account", "accountid", "accountname"]) => Self::Account,
            () if is_any(["modelkeyid", "modelkey", "keyid"]) => Self::ModelKeyId,
            () => return None,
        };
        (field.name() != Some(name)).then_some(field)
    }

    /// What an error says of a field that has `name` in its place. The value may be a secret.
    pub fn stood_in_for(name: &str) -> String {
        format!("missing, and {} stands in its place", Excerpt(name))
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
            Self::Cost => "dollars",
            Self::Turn => "a string or a whole number",
            Self::Launch => "a string",
        };
        Error::unexpected(Code::BadRecord, &path, found, expected)
    }
}
