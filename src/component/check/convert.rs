//! WIT's types as the core's. A number past 2^53 − 1 stays past it as a float, and is refused.

use super::{ledgers, wit};
use crate::component::question::Question;
use crate::{Error, Given, Json, RawRecord};

pub(super) fn question(
    input: &wit::Question,
    subject: Option<wit::Subject>,
) -> Result<Question, Error> {
    let daily = input.daily.iter().map(|one| quota("account", one));
    let keys = input.keys.iter().map(|one| quota("key", one));
    let lineage = |ids: &Vec<String>| Given::List(ids.iter().cloned().map(Given::Text).collect());
    let lineages =
        input.lineages.as_ref().map(|all| Given::List(all.iter().map(lineage).collect()));
    let subject = subject.map(|wit::Subject { account, model_key_id }| {
        let given = |text: Option<String>| text.map_or(Given::Null, Given::Text);
        Given::object([("account", given(account)), ("modelKeyId", given(model_key_id))])
    });
    Question::check(Given::object([
        ("quotas", Given::List(daily.chain(keys).collect())),
        ("lineages", lineages.unwrap_or_default()),
        ("subject", subject.unwrap_or_default()),
        ("now", input.now.as_str().into()),
        ("until", input.until.as_deref().map(Given::from).unwrap_or_default()),
    ]))
}

fn quota(scope: &str, quota: &wit::Quota) -> Given {
    let leaf = Given::object([
        ("limit", Given::Number(quota.limit as f64)),
        ("since", quota.since.as_str().into()),
        ("reset", quota.reset.as_str().into()),
        ("timeZone", quota.time_zone.as_str().into()),
    ]);
    Given::object([("scope", scope.into()), ("id", quota.id.as_str().into()), ("leaf", leaf)])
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

impl From<ledgers::Question> for wit::Question {
    fn from(ledgers::Question { daily, keys, lineages, now, until }: ledgers::Question) -> Self {
        Self { daily, keys, records: Vec::new(), lineages, now, until }
    }
}
