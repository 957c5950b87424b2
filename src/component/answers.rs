//! A typed question put to the core, and its answer in WIT's types.

use super::{convert, wit};
use crate::{Entry, Error, Given, Instant, Quotas, Records, Scope, State, Subject, Terms};

pub(super) fn refusal(
    input: &wit::Question,
    subject: wit::Subject,
    records: impl Records<Error = Error>,
) -> Result<Option<wit::Refusal>, wit::Error> {
    let quotas = check_quotas(input)?;
    let spent = quotas.may_launch(&check_subject(subject)?, records, check_terms(input)?)?;
    let refusal = |spent: Entry<'_>| {
        let (code, message) = ("quota_exceeded".into(), spent.refusal());
        Ok(wit::Refusal { entry: entry(&spent, input)?, code, message })
    };
    spent.map(refusal).transpose()
}

pub(super) fn report(
    input: &wit::Question,
    subject: Option<wit::Subject>,
    records: impl Records<Error = Error>,
) -> Result<Vec<wit::Entry>, wit::Error> {
    let (quotas, subject) = (check_quotas(input)?, subject.map(check_subject).transpose()?);
    let entries = quotas.report(subject.as_ref(), records, check_terms(input)?)?;
    entries.iter().map(|one| entry(one, input)).collect()
}

fn check_quotas(input: &wit::Question) -> Result<Quotas, Error> {
    let daily = input.daily.iter().map(|quota| convert::written(Scope::Account, quota));
    let keys = input.keys.iter().map(|quota| convert::written(Scope::Key, quota));
    let lineages = input.lineages.as_deref().map(convert::lineages);
    Quotas::check(&daily.chain(keys).collect::<Vec<_>>(), lineages.as_deref())
}

fn check_subject(subject: wit::Subject) -> Result<Subject, Error> {
    let given = |text: Option<String>| text.map_or(Given::Null, Given::Text);
    Subject::check(given(subject.account), &given(subject.model_key_id))
}

fn check_terms(input: &wit::Question) -> Result<Terms, Error> {
    let now = Instant::check(&input.now.as_str().into(), "now")?;
    let until = input.until.as_deref().map(|until| Instant::check(&until.into(), "until"));
    Ok(Terms { until: until.transpose()?, ..now.into() })
}

fn entry(entry: &Entry<'_>, input: &wit::Question) -> Result<wit::Entry, wit::Error> {
    let quota = input.daily.iter().chain(&input.keys).nth(entry.position);
    let quota = quota.ok_or_else(|| wit::Error {
        code: wit::ErrorCode::InternalError,
        message: "internal-error: an entry has no quota".into(),
    })?;
    Ok(wit::Entry {
        scope: if entry.quota.scope == Scope::Key { wit::Scope::Key } else { wit::Scope::Account },
        quota: quota.clone(),
        count: entry.count.to_string(),
        unknown_turns: entry.unknown_turns,
        remaining: entry.remaining as u64,
        spent: entry.state == State::Spent,
        orphan: entry.orphan,
        day_start: entry.window.start.to_string(),
        resets_at: entry.window.resets_at.to_string(),
        advisory: entry.advisory(),
    })
}
