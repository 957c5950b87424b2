//! A typed question put to the core, and its answer in WIT's types.

use super::{Counter, convert, wit};
use crate::{Count, Entry, Error, Given, Instant, Question, Quotas, Subject};

pub(super) fn refusal(
    input: &wit::Question,
    subject: wit::Subject,
    counter: impl Counter,
) -> Result<Option<wit::Refusal>, wit::Error> {
    let (quotas, question, counts) = count(input, Some(subject), counter)?;
    let Some(refusal) = question.refusal(&quotas, &counts) else { return Ok(None) };
    let (entry, message) = (entry(refusal.entry, input)?, refusal.message);
    Ok(Some(wit::Refusal { entry, code: "quota_exceeded".into(), message }))
}

pub(super) fn report(
    input: &wit::Question,
    subject: Option<wit::Subject>,
    counter: impl Counter,
) -> Result<Vec<wit::Entry>, wit::Error> {
    let (quotas, question, counts) = count(input, subject, counter)?;
    question.entries(&quotas, &counts).into_iter().map(|one| entry(one, input)).collect()
}

fn count(
    input: &wit::Question,
    subject: Option<wit::Subject>,
    counter: impl Counter,
) -> Result<(Quotas, Question, Vec<Count>), Error> {
    let written: Vec<_> = convert::quotas(input).map(convert::written).collect();
    let lineages = input.lineages.as_deref().map(convert::lineages);
    let quotas = Quotas::check(&written, lineages.as_deref())?;

    let given = |text: Option<String>| text.map_or(Given::Null, Given::Text);
    let subject = subject.map(|one| Subject::check(given(one.account), &given(one.model_key_id)));
    let subject = subject.transpose()?;
    let now = Instant::check(&input.now.as_str().into(), "now")?;
    let until = input.until.as_deref().map(|until| Instant::check(&until.into(), "until"));
    let question = Question::today(&quotas, subject.as_ref(), now, until.transpose()?)?;
    let counts = counter(&quotas, &question)?;
    Ok((quotas, question, counts))
}

fn entry(entry: Entry, input: &wit::Question) -> Result<wit::Entry, wit::Error> {
    let (scope, quota) = match entry.quota.checked_sub(input.daily.len()) {
        None => (wit::Scope::Account, input.daily.get(entry.quota)),
        Some(position) => (wit::Scope::Key, input.keys.get(position)),
    };
    let quota = quota.ok_or_else(|| wit::Error {
        code: wit::ErrorCode::InternalError,
        message: "internal-error: an entry has no quota".into(),
    })?;
    Ok(wit::Entry {
        scope,
        quota: quota.clone(),
        count: entry.count.tokens.to_string(),
        unknown_turns: entry.count.unknown_turns,
        remaining: entry.remaining,
        spent: entry.spent,
        orphan: entry.orphan,
        day_start: entry.day.start.to_string(),
        resets_at: entry.day.resets_at.to_string(),
        advisory: entry.advisory,
    })
}
