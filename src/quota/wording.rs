//! The sentences about quotas. None promises a reset, or other work, that another quota refuses.

use chrono::Datelike;

use crate::input::text::{Grouped, Quoted};
use crate::quota::answer::{Blocker, Entry, State};
use crate::quota::leaf::Quota;
use crate::quota::owner::Owner;
use crate::quota::unit::{DOLLAR, Unit};
use crate::quota::written::Scope;
use crate::time::instant::Instant;
use crate::time::window::{Period, WEEKDAYS};

const DAY: i64 = 86_400_000;

impl Entry<'_> {
    /// A sentence for a person when past a threshold and not yet spent.
    pub fn advisory(&self) -> Option<String> {
        (self.state == State::Warning).then(|| format!("{} {}", self.used(), self.outlook()))
    }

    /// What a refused launch is told: now if the quota is spent, and else once it is.
    pub fn refusal(&self) -> String {
        let (quota, name) = (self.quota, name(self.quota));
        let is_budget = quota.scope == Scope::Budget;
        let mut sentences = vec![match (quota.limit + self.extra, is_budget) {
            (0, true) => {
                format!("{name} has a limit of 0, so it refuses every launch until that is raised.")
            }
            (0, false) => format!(
                "{name} has a daily quota of 0 tokens, so it cannot launch until the limit is raised."
            ),
            (_, true) => format!("{name} is spent."),
            (_, false) => "Daily quota spent.".into(),
        }];
        if quota.limit + self.extra > 0 {
            sentences.push(Self { count: self.count + self.remaining, ..*self }.used());
        }
        if quota.limit + self.extra > 0 || self.blocker.is_some() {
            sentences.push(self.outlook());
        }
        let others = match quota.owner {
            Owner::Account(_) => "accounts",
            Owner::Everyone => return sentences.join(" "),
            _ => "agents",
        };
        if !self.has_company {
            let kind = if is_budget { "budget" } else { "quota" };
            sentences.push(format!("This {kind} does not stop launches for other {others}."));
        }
        sentences.join(" ")
    }

    /// What a hold is told when its `amount` is more than is left.
    pub(crate) fn misfit(&self, amount: u128) -> String {
        let shown = |amount| match self.quota.unit {
            Unit::Tokens if amount == 1 => "1 token".into(),
            Unit::Tokens => format!("{} tokens", Grouped(amount)),
            Unit::Usd => dollars(amount, amount).1,
        };
        let outlook = match amount > self.quota.limit {
            true => "It is more than the limit, so waiting will not help.".into(),
            false => self.outlook(),
        };
        format!(
            "A call of {} does not fit. {} has {} left, with open holds counted. {outlook}",
            shown(amount),
            name(self.quota),
            shown(self.remaining)
        )
    }

    fn used(&self) -> String {
        let (quota, most) = (self.quota, self.quota.limit + self.extra);
        let (used, most) = match quota.unit {
            Unit::Tokens => (Grouped(self.count).to_string(), format!("{} tokens", Grouped(most))),
            Unit::Usd => dollars(self.count, most),
        };
        let window = match quota.schedule.period() {
            Period::Day => "today's".into(),
            period => format!("this {}'s", period.name()),
        };
        match (quota.scope, self.unknown_turns) {
            (Scope::Budget, 0) => format!("{used} of {window} {most} used."),
            (Scope::Budget, _) => format!("At least {used} of {window} {most} used."),
            (_, 0) => format!("{} has used {used} of {window} {most}.", name(quota)),
            _ => format!("{} has used at least {used} of {window} {most}.", name(quota)),
        }
    }

    /// When there will be room again.
    fn outlook(&self) -> String {
        match self.blocker {
            Some(Blocker { quota, until: Instant::END }) => {
                format!("{} has a limit of 0, so waiting will not help.", name(quota))
            }
            Some(Blocker { quota, until }) => {
                let when = when(quota, until, self.now);
                format!(
                    "{} is at its limit, and refuses launches until it resets {when}.",
                    name(quota)
                )
            }
            None if self.quota.limit == 0 => {
                "That is a top-up, and the limit after it is 0.".into()
            }
            None => format!("It resets {}.", when(self.quota, self.window.resets_at, self.now)),
        }
    }
}

fn name(quota: &Quota) -> String {
    match quota.scope {
        Scope::Account => format!("Account {}", Quoted(&quota.id)),
        Scope::Key => format!("Model key {}", quota.id),
        Scope::Budget => format!("Budget {}", Quoted(&quota.id)),
    }
}

/// The clock's real reading, which is later than `reset` when that time is skipped.
fn when(quota: &Quota, reset: Instant, now: Instant) -> String {
    let (date, time) = quota.schedule.zone().reading(reset);
    let at = format!("at {time} {}", quota.schedule.zone_label());
    let weekday = WEEKDAYS.get(date.weekday().num_days_from_monday() as usize).unwrap_or(&"");
    match (quota.schedule.period(), (reset.millis() - now.millis()) / DAY) {
        _ if quota.scope != Scope::Budget => format!("{at} on {date}"),
        // A week away, the weekday alone could be taken for today.
        (Period::Week(_), 6..) => format!("on {weekday} {at} ({date})"),
        (Period::Week(_), _) => format!("on {weekday} {at}"),
        (_, 0) => at,
        _ => format!("on {date} {at}"),
    }
}

/// A count and its limit, in cents or as finely as the limit is set.
fn dollars(count: u128, most: u128) -> (String, String) {
    let step_of = |decimals| u128::from(DOLLAR / 10_u64.pow(decimals));
    let decimals = (2..6).find(|&decimals| most.is_multiple_of(step_of(decimals))).unwrap_or(6);
    let (step, width) = (step_of(decimals), decimals as usize);
    let shown = |amount: u128| {
        let (whole, part) = (amount / u128::from(DOLLAR), amount % u128::from(DOLLAR) / step);
        format!("${}.{part:0width$}", Grouped(whole))
    };
    // A count that is under the limit is never rounded up to it.
    let rounded = count + step / 2;
    (shown(if count < most { rounded.min(most - 1) } else { rounded }), shown(most))
}
