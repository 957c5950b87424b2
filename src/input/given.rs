//! A value as a loosely typed host gave it, before any check.

use std::fmt;

use serde_json::Value;

use crate::input::text::Excerpt;

/// 2^53 − 1, the largest whole number that JavaScript holds exactly.
pub(crate) const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;
pub(crate) const A_WHOLE_NUMBER: &str = "a whole number from 0 to 9007199254740991";

/// One unchecked value. It displays the way an error quotes it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Given {
    /// No value at all.
    #[default]
    Missing,
    /// An explicit null.
    Null,
    /// Any number.
    Number(f64),
    /// Any string.
    Text(String),
    /// A JavaScript `Date`, as epoch milliseconds. NaN if it is invalid.
    Date(f64),
    /// An array.
    List(Vec<Given>),
    /// A plain object's fields, in order.
    Object(Vec<(String, Given)>),
    /// Something that no field accepts, in words: "a function", "true".
    Other(String),
}

impl Given {
    /// An object of these fields.
    pub fn object<const N: usize>(fields: [(&str, Self); N]) -> Self {
        Self::Object(fields.map(|(name, value)| (name.to_owned(), value)).into())
    }

    /// An object's fields. Anything else has none.
    pub(crate) fn fields(&self) -> &[(String, Self)] {
        if let Self::Object(fields) = self { fields } else { &[] }
    }

    pub(crate) fn field(&self, name: &str) -> &Self {
        self.fields().iter().find(|(own, _)| own == name).map_or(&Self::Missing, |(_, value)| value)
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn whole(&self) -> Option<u64> {
        match self {
            Self::Number(number) => whole(*number),
            _ => None,
        }
    }
}

/// The number, if it is whole and from 0 to 2^53 − 1.
pub(crate) fn whole(number: f64) -> Option<u64> {
    let rounded = number as u64;
    (rounded as f64 == number && rounded <= MAX_SAFE_INTEGER).then_some(rounded)
}

impl From<&str> for Given {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<&Value> for Given {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Other(flag.to_string()),
            Value::Number(number) => Self::Number(number.as_f64().unwrap_or(f64::NAN)),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Object(fields) => {
                Self::Object(fields.iter().map(|(name, it)| (name.clone(), it.into())).collect())
            }
        }
    }
}

impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("missing"),
            Self::Null => f.write_str("null"),
            Self::Number(number) if number.abs() < 1e21 => write!(f, "{number}"),
            Self::Number(number) => write!(f, "{number:e}"),
            Self::Text(text) => Excerpt(text).fmt(f),
            Self::Date(millis) if millis.is_nan() => f.write_str("an invalid Date"),
            Self::Date(millis) => write!(f, "a Date at {millis} ms"),
            Self::List(_) => f.write_str("an array"),
            Self::Object(_) => f.write_str("an object"),
            Self::Other(words) => f.write_str(words),
        }
    }
}
