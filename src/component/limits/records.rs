//! Records as JSON, packed, or in a ledger.

use super::ledger::Ledger;
use super::packed::Packed;
use super::{parse, wit, without_bom};
use crate::usage::field::Field;
use crate::{Code, Count, Error, Json, Question, RawRecord, Records};

impl Records for wit::Records<'_> {
    type Error = Error;

    fn count(self, question: &Question<'_>) -> Result<Vec<Count>, Error> {
        match self {
            Self::Json(text) => read_array(&text, "records")?.count(question),
            Self::Packed(packed) => Records::count(Packed::read(&packed)?.records(), question),
            Self::Ledger(ledger) => ledger.get::<Ledger>().count(question),
        }
    }
}

/// The objects of a JSON array, unchecked.
pub(super) fn read_array<'a>(text: &'a str, path: &str) -> Result<Vec<RawRecord<'a>>, Error> {
    if !without_bom(text).trim_ascii_start().starts_with('[') {
        let found = parse::<Json<'_>>(text, Code::BadRecords, path)?.given();
        return Err(Error::unexpected(Code::BadRecords, path, &found, "an array"));
    }
    let items: Vec<Json<'_, RawRecord<'_>>> = parse(text, Code::BadRecords, path)?;
    let object = |(index, item)| match item {
        Json::Object(record) => Ok(record),
        other => Err(Field::Whole.error(index, &other.given())),
    };
    items.into_iter().enumerate().map(object).collect()
}
