//! A record as a file or a typed host has it, field by field.

use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::input::error::Error;
use crate::input::json::Json;
use crate::input::limits;
use crate::quota::key::KeyId;
use crate::quota::question::{Count, Question};
use crate::quota::quotas::Quotas;
use crate::time::instant::Instant;
use crate::usage::record::{Field, Record, Usage};
use crate::usage::tally::Tally;

/// One record, unchecked.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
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
    pub turn: Json<'a>,
    pub launch: Json<'a>,
}

impl RawRecord<'_> {
    /// Checks the record at `index`. An unknown turn is named by `[launch, turn]` as JSON.
    pub(crate) fn check(&self, index: usize) -> Result<Record<&str, String>, Error> {
        let bad = |field: Field, found: &Json<'_>| field.error(index, &found.given());
        let is_known = match self.known {
            Json::Missing => true,
            Json::Bool(is_known) => is_known,
            _ => return Err(bad(Field::Known, &self.known)),
        };
        let at = self.at.text().and_then(Instant::parse).ok_or_else(|| bad(Field::At, &self.at))?;
        let account = optional(&self.account, |text| name(text).filter(|name| !name.is_empty()))
            .ok_or_else(|| bad(Field::Account, &self.account))?;
        let key = optional(&self.model_key_id, |text| KeyId::parse(text.as_bytes()))
            .ok_or_else(|| bad(Field::ModelKeyId, &self.model_key_id))?;

        let usage = if is_known {
            let amount = |field, found: &Json<'_>| found.whole().ok_or_else(|| bad(field, found));
            Usage::Tokens(
                amount(Field::Input, &self.input)?
                    + amount(Field::Output, &self.output)?
                    + amount(Field::CacheWrite, &self.cache_write)?
                    + amount(Field::CacheRead, &self.cache_read)?,
            )
        } else {
            let turn: serde_json::Value = (self.turn.whole().map(Into::into))
                .or_else(|| self.turn.text().and_then(name).map(Into::into))
                .ok_or_else(|| bad(Field::Turn, &self.turn))?;
            let launch =
                optional(&self.launch, name).ok_or_else(|| bad(Field::Launch, &self.launch))?;
            Usage::Unknown(format!("[{},{turn}]", serde_json::Value::from(launch)))
        };
        Ok(Record { at, account, key, usage })
    }
}

fn name(text: &str) -> Option<&str> {
    (!limits::name_is_too_long(text)).then_some(text)
}

/// `Some(None)` for an absent field, and `None` for a bad one.
fn optional<'a, T>(field: &'a Json<'_>, read: impl Fn(&'a str) -> Option<T>) -> Option<Option<T>> {
    if field.is_absent() { Some(None) } else { read(field.text()?).map(Some) }
}

impl Question {
    /// Checks every record, and gives one count for each of the question's windows.
    pub fn count<'a>(
        &self,
        quotas: &Quotas,
        records: impl ExactSizeIterator<Item = RawRecord<'a>>,
    ) -> Result<Vec<Count>, Error> {
        limits::check_records(records.len())?;
        let mut tally = Tally::new(quotas, self);
        let mut seen = FxHashSet::default();
        for (index, raw) in records.enumerate() {
            let Record { at, account, key, usage } = raw.check(index)?;
            let account = account.and_then(|name| quotas.account_owner(name));
            let key = key.and_then(|key| quotas.key_owner(key));
            let record = Record { at, account, key, usage };
            tally.add(record, |cell, turn| seen.insert((cell, turn.clone())));
        }
        Ok(tally.into_counts())
    }
}
