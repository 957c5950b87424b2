//! A record from a JSON object. Unlike derived code, this sees the names of the other fields.

use std::{fmt, mem};

use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::input::json::Json;
use crate::usage::raw_record::{RawRecord, STANDS_TWICE};

impl<'de: 'a, 'a> Deserialize<'de> for RawRecord<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields)
    }
}

struct Fields;

impl<'de> Visitor<'de> for Fields {
    type Value = RawRecord<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a record")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let mut record = RawRecord::default();
        while let Some(name) = fields.next_key::<Json>()? {
            let name = name.text().unwrap_or_default().as_bytes();
            if let Some(place) = record.place(name) {
                if !matches!(mem::replace(place, fields.next_value()?), Json::Missing) {
                    return Err(de::Error::custom(STANDS_TWICE));
                }
            } else if fields.next_value::<Option<IgnoredAny>>()?.is_some() {
                record.note_other(name);
            }
        }
        Ok(record)
    }
}
