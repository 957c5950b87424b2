//! A value as a loosely typed host gave it, before any check.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};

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
    /// Something that no field accepts, in words: "an array", "true".
    Other(String),
}

impl Given {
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
            Self::Other(words) => f.write_str(words),
        }
    }
}

/// Null, numbers and strings stand for themselves. The rest are `{}` for a missing value,
/// `{ date: milliseconds }` and `{ other: words }`.
impl<'de> Deserialize<'de> for Given {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(GivenVisitor)
    }
}

struct GivenVisitor;

impl<'de> Visitor<'de> for GivenVisitor {
    type Value = Given;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("null, a number, a string or a description")
    }

    fn visit_unit<E>(self) -> Result<Given, E> {
        Ok(Given::Null)
    }

    fn visit_i64<E>(self, number: i64) -> Result<Given, E> {
        Ok(Given::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Given, E> {
        Ok(Given::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Given, E> {
        Ok(text.into())
    }

    fn visit_string<E>(self, text: String) -> Result<Given, E> {
        Ok(Given::Text(text))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Given, A::Error> {
        match map.next_key::<String>()?.as_deref() {
            None => Ok(Given::Missing),
            Some("date") => map.next_value().map(Given::Date),
            Some("other") => map.next_value().map(Given::Other),
            Some(key) => Err(de::Error::custom(key)),
        }
    }
}
