//! The answers of `limits`, cut down to the types of `check`.

use super::{Report, Verdict, convert, wit};
use crate::component::limits::wit as limits;
use crate::{Code, Entry, Error, Records};

pub(super) fn refusal(
    input: &wit::Question,
    subject: wit::Subject,
    records: impl Records<Error = Error>,
) -> Verdict {
    let refusal = |spent: Entry<'_>| {
        let limits::Refusal { code, message, .. } = (&spent).into();
        Ok(wit::Refusal { entry: entry(&spent, input)?, code, message })
    };
    convert::question(input, Some(subject))?.refusal(records)?.map(refusal).transpose()
}

pub(super) fn report(
    input: &wit::Question,
    subject: Option<wit::Subject>,
    records: impl Records<Error = Error>,
) -> Report {
    let question = convert::question(input, subject)?;
    question.report(records)?.iter().map(|one| entry(one, input)).collect()
}

fn entry(entry: &Entry<'_>, input: &wit::Question) -> Result<wit::Entry, wit::Error> {
    let quota = input.daily.iter().chain(&input.keys).nth(entry.position);
    let quota = quota.ok_or_else(|| wit::Error {
        code: wit::ErrorCode::InternalError,
        message: "internal-error: an entry has no quota".into(),
    })?;
    let limits::Entry {
        scope,
        count,
        unknown_turns,
        state,
        orphan,
        day_start,
        resets_at,
        advisory,
        ..
    } = entry.into();
    Ok(wit::Entry {
        scope: if scope == limits::Scope::Key { wit::Scope::Key } else { wit::Scope::Account },
        quota: quota.clone(),
        count,
        unknown_turns,
        remaining: entry.remaining as u64,
        spent: state == limits::State::Spent,
        orphan,
        day_start,
        resets_at,
        advisory,
    })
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
