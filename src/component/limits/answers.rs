//! The core's answers in WIT's types.

use super::wit;
use crate::quota::unit::DOLLAR;
use crate::{Day, Entry, Error, Period, Quota, Scope, State, Unit};

impl From<&Entry<'_>> for wit::Entry {
    fn from(entry: &Entry<'_>) -> Self {
        let quota = entry.quota;
        let amount = |amount| digits(amount, quota.unit);
        Self {
            scope: quota.scope.into(),
            id: quota.id.clone(),
            per: match quota.schedule.period() {
                Period::Hour => wit::Period::Hour,
                Period::Day => wit::Period::Day,
                Period::Week(_) => wit::Period::Week,
                Period::Month(_) => wit::Period::Month,
            },
            unit: match quota.unit {
                Unit::Tokens => wit::Unit::Tokens,
                Unit::Usd => wit::Unit::Usd,
            },
            limit: amount(quota.limit),
            extra: amount(entry.extra),
            count: amount(entry.count),
            unknown_turns: entry.unknown_turns,
            remaining: amount(entry.remaining),
            state: match entry.state {
                State::Fine => wit::State::Fine,
                State::Warning => wit::State::Warning,
                State::Spent => wit::State::Spent,
            },
            passed: entry.passed,
            orphan: entry.orphan,
            day_start: entry.day_start.to_string(),
            window_start: entry.window.start.to_string(),
            resets_at: entry.window.resets_at.to_string(),
            advisory: entry.advisory(),
        }
    }
}

impl From<&Entry<'_>> for wit::Refusal {
    fn from(spent: &Entry<'_>) -> Self {
        Self { entry: spent.into(), code: "quota_exceeded".into(), message: spent.refusal() }
    }
}

pub(super) fn past((quota, days): (&Quota, Vec<Day>)) -> wit::Past {
    let day = |Day { window, count, unknown_turns, .. }| wit::Day {
        day_start: window.start.to_string(),
        resets_at: window.resets_at.to_string(),
        count: digits(count, quota.unit),
        unknown_turns,
    };
    wit::Past {
        scope: quota.scope.into(),
        id: quota.id.clone(),
        days: days.into_iter().map(day).collect(),
    }
}

fn digits(amount: u128, unit: Unit) -> String {
    let one = if unit == Unit::Usd { DOLLAR.into() } else { 1 };
    match (amount / one, amount % one) {
        (whole, 0) => whole.to_string(),
        (whole, billionths) => format!("{whole}.{billionths:09}").trim_end_matches('0').into(),
    }
}

impl From<Scope> for wit::Scope {
    fn from(scope: Scope) -> Self {
        match scope {
            Scope::Account => Self::Account,
            Scope::Key => Self::Key,
            Scope::Budget => Self::Budget,
        }
    }
}

impl From<Error> for wit::Error {
    fn from(error: Error) -> Self {
        Self { code: error.code.as_str().into(), message: error.to_string(), path: error.path }
    }
}
