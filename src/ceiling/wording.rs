//! The sentences about ceilings.

use rustc_hash::FxHashSet;

use super::{Ceiling, Measure, Standing};
use crate::input::text::{Grouped, Quoted};

/// Refuses a write whose token lacks the scope.
pub fn insufficient_scope(scope: &str) -> String {
    format!(
        "This tool makes changes, and this connection lacks the {} permission. Waiting will not \
         help: approve the connection again with writing turned on. Reading needs no such permission.",
        Quoted(scope)
    )
}

/// Refuses a tool that is for members only.
pub fn supporter_required() -> &'static str {
    "This tool is for members only. Waiting will not help: it works once you are a member. \
     Tools that are open to everyone need no membership."
}

pub(super) fn advisory<'a>(near: impl Iterator<Item = (&'a Ceiling, u64)>, reset: &str) -> String {
    let mut sentences = String::new();
    for (ceiling, used) in near {
        let (used, limit) = (Grouped(used.into()), Grouped(ceiling.limit.into()));
        let unit = ceiling.unit.clone().unwrap_or_else(|| subject(ceiling, ceiling.limit));
        sentences += &format!("{used} of today's {limit} {unit} used. ");
    }
    sentences + "It resets at " + reset + "."
}

pub(super) fn refusal(named: &Standing<'_>, all: &[Standing<'_>], reset: &str) -> String {
    let Standing { ceiling, remaining, amount, .. } = *named;
    let unit = ceiling.unit.as_deref().unwrap_or(noun(ceiling.measure, ceiling.limit));
    let limit =
        format!("today's limit for {} ({} {unit})", about(ceiling), Grouped(ceiling.limit.into()));
    let still_works = still_works(named, all);

    let opening = match ceiling.measure {
        Measure::Rows => format!(
            "This call would pass {limit}. It would have changed {} {}, and {} {}. \
             Nothing was written.",
            Grouped(amount.into()),
            noun(Measure::Rows, amount),
            Grouped(remaining.into()),
            if remaining == 1 { "remains" } else { "remain" },
        ),
        _ => format!("You've hit {limit}."),
    };
    let it = if ceiling.measure == Measure::Rows { "The limit" } else { "It" };
    let never_fits = |one: &&Standing<'_>| one.amount > one.ceiling.limit;
    let waiting = match Some(named).filter(never_fits).or_else(|| all.iter().find(never_fits)) {
        None => format!("{it} resets at {reset}."),
        Some(_) if ceiling.limit == 0 => {
            "Waiting will not help, since the limit is 0 every day.".to_owned()
        }
        Some(Standing { ceiling, .. }) => format!(
            "{it} resets at {reset}, but waiting will not help: this call is larger than the whole \
             limit for {}.",
            about(ceiling)
        ),
    };
    format!("{opening} {waiting} {still_works}")
}

fn about(ceiling: &Ceiling) -> String {
    ceiling.about.clone().unwrap_or_else(|| subject(ceiling, 2))
}

/// The ceiling's own words can be trusted only if no other ceiling refuses what it lets through.
fn still_works(named: &Standing<'_>, all: &[Standing<'_>]) -> String {
    let others = all.iter().filter(|other| other.position != named.position);
    let mut spent = others.filter(|other| other.remaining == 0);
    if let Some(own) = &named.ceiling.still_works
        && spent.all(|other| named.remaining == 0 && named.ceiling.includes(other.ceiling))
    {
        return own.clone();
    }

    let spent_from = all.iter().filter(|standing| standing.amount > 0);
    let batch = spent_from.filter_map(|Standing { ceiling, remaining, .. }| {
        (ceiling.measure == Measure::Rows || *remaining == 0).then_some(*remaining)
    });
    let closed = all.iter().filter(|one| one.remaining == 0 || one.position == named.position);
    let open_tools = open_tools(&closed.map(|standing| standing.ceiling).collect::<Vec<_>>());
    match batch.min() {
        Some(1) => format!("A batch of 1 still fits. {open_tools}"),
        Some(most @ 2..) => {
            format!("A batch of up to {} still fits. {open_tools}", Grouped(most.into()))
        }
        _ => open_tools,
    }
}

fn open_tools(closed: &[&Ceiling]) -> String {
    let widest = closed.iter().filter(|ceiling| ceiling.tools.is_empty());
    let widest = widest.map(|ceiling| ceiling.measure).min();
    // Once all writes are ruled out, only a ceiling on calls takes anything more away.
    let narrow =
        closed.iter().filter(|ceiling| widest.is_none() || ceiling.measure == Measure::Calls);
    let mut seen = FxHashSet::default();
    let tools = narrow.flat_map(|ceiling| &ceiling.tools).map(String::as_str);
    let tools: Vec<_> = tools.filter(|&tool| seen.insert(tool)).collect();
    match (widest, tools.is_empty()) {
        (Some(Measure::Calls), _) => {
            "No tool can be called for now, and everything already saved is still there.".into()
        }
        (Some(_), true) => "Reading still works.".into(),
        (Some(_), false) => format!("Reading still works, except with {}.", list(&tools)),
        (None, _) => format!("Every tool still works except {}.", list(&tools)),
    }
}

/// What a ceiling limits, such as "calls to search".
fn subject(ceiling: &Ceiling, count: u64) -> String {
    let noun = noun(ceiling.measure, count);
    let tools = list(&ceiling.tools.iter().map(String::as_str).collect::<Vec<_>>());
    match (ceiling.measure, tools.is_empty()) {
        (Measure::Calls, true) => format!("tool {noun}"),
        (Measure::Calls, false) => format!("{noun} to {tools}"),
        (Measure::Writes, true) => noun.into(),
        (Measure::Writes, false) => format!("{noun} with {tools}"),
        (Measure::Rows, true) => format!("changed {noun}"),
        (Measure::Rows, false) => format!("{noun} changed with {tools}"),
    }
}

fn noun(measure: Measure, count: u64) -> &'static str {
    let (one, many) = match measure {
        Measure::Calls => ("call", "calls"),
        Measure::Writes => ("write", "writes"),
        Measure::Rows => ("record", "records"),
    };
    if count == 1 { one } else { many }
}

fn list(names: &[&str]) -> String {
    match names {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}
