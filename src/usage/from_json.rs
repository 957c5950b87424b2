//! A record from a JSON object. Unlike derived code, this sees the names of the other fields.

use std::{fmt, mem};

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::input::json::Json;
use crate::usage::field::Field;
use crate::usage::raw_record::RawRecord;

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

    #[inline(always)]
    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let (mut record, mut stand_in) = (RawRecord::default(), None);
        while let Some(place) = fields.next_key_seed(Place(&mut record, &mut stand_in))? {
            let Some(place) = place else {
                let has_value = fields.next_value::<Option<IgnoredAny>>()?.is_some();
                record.stand_ins.extend(stand_in.take().filter(|_| has_value));
                continue;
            };
            if !matches!(mem::replace(place, fields.next_value()?), Json::Missing) {
                return Err(de::Error::custom("a field of the record stands twice"));
            }
        }
        Ok(record)
    }
}

/// Reads a field's name, and gives its place in the record. It notes a name that stands in for one.
struct Place<'r, 'de>(&'r mut RawRecord<'de>, &'r mut Option<String>);

impl<'r, 'de> DeserializeSeed<'de> for Place<'r, 'de> {
    type Value = Option<&'r mut Json<'de>>;

    /// As bytes, since checking that each name is UTF-8 would be a tenth of reading a file.
    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_bytes(self)
    }
}

impl<'r, 'de> Visitor<'de> for Place<'r, 'de> {
    type Value = Option<&'r mut Json<'de>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field's name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        self.visit_bytes(name.as_bytes())
    }

    fn visit_bytes<E>(self, name: &[u8]) -> Result<Self::Value, E> {
        let Self(record, stand_in) = self;
        Ok(Some(match name {
            b"known" => &mut record.known,
            b"at" => &mut record.at,
            b"account" => &mut record.account,
            b"modelKeyId" => &mut record.model_key_id,
            b"input" => &mut record.input,
            b"output" => &mut record.output,
            b"cacheWrite" => &mut record.cache_write,
            b"cacheRead" => &mut record.cache_read,
            b"cost" => &mut record.cost,
            b"turn" => &mut record.turn,
            b"launch" => &mut record.launch,
            _ => {
                let name = str::from_utf8(name).ok();
                *stand_in = name.filter(|name| Field::meant_by(name).is_some()).map(Into::into);
                return Ok(None);
            }
        }))
    }
}
