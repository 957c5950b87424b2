//! Lenient pieces for reading JSON, so that a value of the wrong type gets our error and not serde's.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::input::error::{Code, Error};
use crate::input::given::{Given, MAX_SAFE_INTEGER, whole};

pub(crate) const BOM: &[u8] = "\u{feff}".as_bytes();

/// Any JSON value. An object is read as `T`, and text is borrowed unless it has escapes.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "each is named for its JSON type")]
pub enum Json<'a, T = IgnoredAny> {
    /// No such field.
    #[default]
    Missing,
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    Array,
    Object(T),
}

impl<T> Json<'_, T> {
    /// The value as an error quotes it.
    pub fn given(&self) -> Given {
        match self {
            Self::Missing => Given::Missing,
            Self::Null => Given::Null,
            Self::Bool(flag) => Given::Other(flag.to_string()),
            Self::Number(number) => Given::Number(*number),
            Self::Text(text) => text.as_ref().into(),
            Self::Array => Given::Other("an array".into()),
            Self::Object(_) => Given::Other("an object".into()),
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn whole(&self) -> Option<u64> {
        if let Self::Number(number) = self { whole(*number) } else { None }
    }

    /// A whole number, also in quotes.
    pub(crate) fn digits(&self) -> Option<u64> {
        let Some(text) = self.text() else { return self.whole() };
        text.parse().ok().filter(|&number| number <= MAX_SAFE_INTEGER && !text.starts_with('+'))
    }

    pub(crate) fn object(&self) -> Option<&T> {
        if let Self::Object(fields) = self { Some(fields) } else { None }
    }

    pub(crate) fn is_absent(&self) -> bool {
        matches!(self, Self::Missing | Self::Null)
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Json<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor(PhantomData))
    }
}

struct JsonVisitor<'a, T>(PhantomData<Json<'a, T>>);

impl<'de: 'a, 'a, T: Deserialize<'de>> Visitor<'de> for JsonVisitor<'a, T> {
    type Value = Json<'a, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(Json::Bool(flag))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Json::Number(number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Json::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| Json::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(fields)).map(Json::Object)
    }
}

/// What serde_json found wrong, without the position that it appends.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause).to_owned()
}

/// Read as UTF-8, a UTF-16 file would seem to hold no usage at all.
pub(crate) fn refuse_utf16(file: &str, start: &[u8]) -> Result<(), Error> {
    match start {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{' | b'[', 0, ..] | [0, b'{' | b'[', ..] => {
            Err(Error::new(Code::BadFile, format!("{file}:1"), "is UTF-16 text, expected UTF-8"))
        }
        _ => Ok(()),
    }
}
