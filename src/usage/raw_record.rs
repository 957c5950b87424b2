//! A record as a file or a typed host has it, field by field.

use crate::input::error::Error;
use crate::input::given::Given;
use crate::input::json::Json;
use crate::input::limits::NAME_LENGTH;
use crate::time::timestamp::with_full_offset;
use crate::usage::field::Field;
use crate::usage::record::{Checker, Record, Unchecked, Value};

pub(crate) const STANDS_TWICE: &str = "a field of the record stands twice";

/// One record, unchecked. It deserializes from a JSON object.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "each is named for its field")]
pub struct RawRecord<'a> {
    pub known: Json<'a>,
    pub at: Json<'a>,
    pub account: Json<'a>,
    pub model_key_id: Json<'a>,
    pub input: Json<'a>,
    pub output: Json<'a>,
    pub cache_write: Json<'a>,
    pub cache_read: Json<'a>,
    pub cost: Json<'a>,
    pub turn: Json<'a>,
    pub launch: Json<'a>,
    /// The names of its other fields that look meant for `account` or `modelKeyId`.
    pub stand_ins: Vec<String>,
}

impl<'a> RawRecord<'a> {
    /// Where the field of this name goes.
    #[inline(always)]
    pub(crate) fn place(&mut self, name: &[u8]) -> Option<&mut Json<'a>> {
        Some(match name {
            b"known" => &mut self.known,
            b"at" => &mut self.at,
            b"account" => &mut self.account,
            b"modelKeyId" => &mut self.model_key_id,
            b"input" => &mut self.input,
            b"output" => &mut self.output,
            b"cacheWrite" => &mut self.cache_write,
            b"cacheRead" => &mut self.cache_read,
            b"cost" => &mut self.cost,
            b"turn" => &mut self.turn,
            b"launch" => &mut self.launch,
            _ => return None,
        })
    }

    /// Takes the name of any other field that is not null.
    pub(crate) fn note_other(&mut self, name: &[u8]) {
        let stand_in = str::from_utf8(name).ok().filter(|name| Field::meant_by(name).is_some());
        self.stand_ins.extend(stand_in.map(Into::into));
    }

    /// Checks the record at `index`.
    pub(crate) fn check(&self, index: usize, checker: &mut Checker) -> Result<Record, Error> {
        checker.check(self).map_err(|field| match (self.get(field), self.stand_in(field)) {
            (Json::Missing, Some(name)) => {
                field.error(index, &Given::Other(Field::stood_in_for(name)))
            }
            (found, _) => field.error(index, &found.given()),
        })
    }

    /// Reads what other programs write to files and is not in doubt: numbers in quotes, and short offsets.
    pub(crate) fn loosen(&mut self) {
        for amount in
            [&mut self.input, &mut self.output, &mut self.cache_write, &mut self.cache_read]
        {
            if let Json::Text(_) = amount
                && let Some(whole) = amount.digits()
            {
                *amount = Json::Number(whole as f64);
            }
        }
        let quoted = self.cost.text().map(|text| serde_json::from_slice::<Json>(text.as_bytes()));
        if let Some(Ok(Json::Number(dollars))) = quoted {
            self.cost = Json::Number(dollars);
        }
        if let Some(at) = self.at.text().and_then(with_full_offset) {
            self.at = Json::Text(at.into());
        }
    }

    /// The name of a checked unknown turn: `[launch, turn]` as JSON.
    pub(crate) fn turn_name(&self) -> String {
        let quoted = |text| serde_json::to_string(&text).unwrap_or_default();
        let turn = self.turn.whole().map_or_else(|| quoted(self.turn.text()), |n| n.to_string());
        format!("[{},{turn}]", quoted(self.launch.text()))
    }

    fn stand_in(&self, field: Field) -> Option<&String> {
        self.stand_ins.iter().find(|name| Field::meant_by(name) == Some(field))
    }

    #[inline(always)]
    fn get(&self, field: Field) -> &Json<'_> {
        match field {
            Field::Whole => &Json::Missing,
            Field::Known => &self.known,
            Field::At => &self.at,
            Field::Account => &self.account,
            Field::ModelKeyId => &self.model_key_id,
            Field::Input => &self.input,
            Field::Output => &self.output,
            Field::CacheWrite => &self.cache_write,
            Field::CacheRead => &self.cache_read,
            Field::Cost => &self.cost,
            Field::Turn => &self.turn,
            Field::Launch => &self.launch,
        }
    }
}

impl Unchecked for RawRecord<'_> {
    #[inline(always)]
    fn value(&self, field: Field) -> Value<'_> {
        match (self.get(field), field) {
            (Json::Missing, _) if self.stand_in(field).is_some() => Value::Other,
            (Json::Missing, _) => Value::Missing,
            (Json::Null, _) => Value::Null,
            (Json::Bool(flag), _) => Value::Flag(*flag),
            (Json::Number(number), _) => Value::Number(*number),
            (Json::Text(text), Field::At | Field::ModelKeyId) => Value::Text(text.as_bytes()),
            // Text has no more code units than bytes, so a short one need not be decoded.
            (Json::Text(name), _) if name.len() <= NAME_LENGTH => Value::Name(name.len()),
            (Json::Text(name), _) => Value::Name(name.encode_utf16().count()),
            _ => Value::Other,
        }
    }
}
