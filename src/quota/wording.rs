//! The sentences about token quotas.

use crate::input::text::{Grouped, Quoted};
use crate::quota::answer::Entry;
use crate::quota::leaf::Quota;

pub(crate) fn refusal(quota: &Quota, entry: &Entry) -> String {
    let others = if quota.key.is_some() { "other agents" } else { "other accounts" };
    let still_works = format!("This quota does not stop launches for {others}.");
    if quota.limit == 0 {
        let name = name(quota);
        return format!(
            "{name} has a daily quota of 0 tokens, so it cannot launch until the limit is raised. \
             {still_works}"
        );
    }
    format!("Daily quota spent. {} {still_works}", advisory(quota, entry))
}

pub(crate) fn advisory(quota: &Quota, entry: &Entry) -> String {
    let name = name(quota);
    let floor = if entry.count.unknown_turns > 0 { "at least " } else { "" };
    let (used, limit) = (Grouped(entry.count.tokens), Grouped(quota.limit.into()));
    // The clock's real reading, which is later than `reset` when that time is skipped.
    let (date, time) = quota.schedule.zone().reading(entry.day.resets_at);
    let zone = quota.schedule.zone_label();
    format!(
        "{name} has used {floor}{used} of today's {limit} tokens. \
         It resets at {time} {zone} on {date}."
    )
}

fn name(quota: &Quota) -> String {
    match quota.key {
        Some(_) => format!("Model key {}", quota.id),
        None => format!("Account {}", Quoted(&quota.id)),
    }
}
