//! The sentences about quotas.

use crate::input::text::{Grouped, Quoted};
use crate::quota::answer::{Entry, State};
use crate::quota::written::Scope;

impl Entry<'_> {
    /// A sentence for a person when past a threshold and not yet spent.
    pub fn advisory(&self) -> Option<String> {
        (self.state == State::Warning).then(|| self.standing())
    }

    /// What a refused launch is told: now if the quota is spent, and else once it is.
    pub fn refusal(&self) -> String {
        let others = if self.quota.scope == Scope::Key { "agents" } else { "accounts" };
        let still_works = format!("This quota does not stop launches for other {others}.");
        if self.quota.limit == 0 {
            return format!(
                "{} has a daily quota of 0 tokens, so it cannot launch until the limit is raised. \
                 {still_works}",
                self.name()
            );
        }
        let spent = Self { count: self.count + self.remaining, ..*self };
        format!("Daily quota spent. {} {still_works}", spent.standing())
    }

    fn standing(&self) -> String {
        let (name, schedule) = (self.name(), &self.quota.schedule);
        let floor = if self.unknown_turns > 0 { "at least " } else { "" };
        let (used, limit) = (Grouped(self.count), Grouped(self.quota.limit));
        // The clock's real reading, which is later than `reset` when that time is skipped.
        let (date, time) = schedule.zone().reading(self.window.resets_at);
        let zone = schedule.zone_label();
        format!(
            "{name} has used {floor}{used} of today's {limit} tokens. \
             It resets at {time} {zone} on {date}."
        )
    }

    fn name(&self) -> String {
        match self.quota.scope {
            Scope::Key => format!("Model key {}", self.quota.id),
            Scope::Account => format!("Account {}", Quoted(&self.quota.id)),
        }
    }
}
