//! WIT's types as the core's. A number past 2^53 − 1 stays past it as a float, and is refused.

use super::wit;
use crate::{Code, Error, Given, Json, RawRecord, Scope, Written};

pub(super) fn written(scope: Scope, quota: &wit::Quota) -> Written {
    let leaf = Given::object([
        ("limit", Given::Number(quota.limit as f64)),
        ("since", quota.since.as_str().into()),
        ("reset", quota.reset.as_str().into()),
        ("timeZone", quota.time_zone.as_str().into()),
    ]);
    Written::new(scope, &quota.id, leaf)
}

pub(super) fn lineages(lineages: &[Vec<String>]) -> Vec<Vec<Given>> {
    lineages.iter().map(|ids| ids.iter().cloned().map(Given::Text).collect()).collect()
}

pub(super) fn record(record: &wit::UsageRecord) -> RawRecord<'_> {
    let number = |number: u64| Json::Number(number as f64);
    let common = RawRecord {
        at: text(Some(&record.at)),
        account: text(record.account.as_ref()),
        model_key_id: text(record.model_key_id.as_ref()),
        ..RawRecord::default()
    };
    match &record.usage {
        wit::Usage::Known(tokens) => RawRecord {
            input: number(tokens.input),
            output: number(tokens.output),
            cache_write: number(tokens.cache_write),
            cache_read: number(tokens.cache_read),
            ..common
        },
        wit::Usage::Unknown(wit::UnknownTurn { turn, launch }) => RawRecord {
            known: Json::Bool(false),
            turn: match turn {
                wit::TurnId::Text(turn) => text(Some(turn)),
                wit::TurnId::Number(turn) => number(*turn),
            },
            launch: text(launch.as_ref()),
            ..common
        },
    }
}

fn text(text: Option<&String>) -> Json<'_> {
    text.map_or(Json::Null, |text| Json::Text(text.into()))
}

impl From<Error> for wit::Error {
    fn from(error: Error) -> Self {
        let code = match error.code {
            Code::BadLeaf => wit::ErrorCode::BadLeaf,
            Code::BadTime => wit::ErrorCode::BadTime,
            Code::BadSubject => wit::ErrorCode::BadSubject,
            Code::BadRecord => wit::ErrorCode::BadRecord,
            Code::BadLineages => wit::ErrorCode::BadLineages,
            Code::TooLarge => wit::ErrorCode::TooLarge,
            _ => wit::ErrorCode::InternalError,
        };
        Self { code, message: error.to_string() }
    }
}
