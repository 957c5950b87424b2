//! The sentences about ceilings.

use super::phrases::{Reset, about, list, noun, own_or, subject, this_window};
use super::words::{Words, say};
use super::{Allowance, Call, Ceiling, Measure, distinct};
use crate::input::text::Quoted;
use crate::time::instant::Instant;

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

/// `near` is in the order of its resets.
pub(super) fn advisory(near: &[(Instant, &Allowance<'_>)], zone_label: &str) -> String {
    written(|text| {
        let mut near = near.iter().peekable();
        while let Some(&(at, &Allowance { ceiling, used, limit, .. })) = near.next() {
            let unit = own_or(&ceiling.unit, subject(ceiling, limit));
            say!(text, used, " of ", this_window(ceiling), " ", limit, " ", unit, " used. ");
            if near.peek().is_none_or(|(next, _)| *next != at) {
                say!(text, "It resets at ", Reset::new(ceiling, at, zone_label), ". ");
            }
        }
        text.pop();
    })
}

pub(super) fn refusal(
    named: &Allowance<'_>,
    all: &[Allowance<'_>],
    call: Call<'_>,
    reset: Reset<'_>,
) -> String {
    let (ceiling, remaining) = (named.ceiling, named.remaining());
    let unit = ceiling.unit.as_deref().unwrap_or(noun(ceiling.measure, named.limit));
    let limit = |text: &mut String| {
        say!(text, this_window(ceiling), " limit for ", about(ceiling));
        say!(text, " (", named.limit, " ", unit, ")");
    };
    let it = if ceiling.measure == Measure::Rows { "The limit" } else { "It" };
    let never_fits = |one: &&Allowance<'_>| one.room_for(call) > one.tier_limit;

    written(|text| {
        match (ceiling.measure, call.rows) {
            (Measure::Rows, Some(rows @ 1..)) => {
                let remain = if remaining == 1 { " remains" } else { " remain" };
                say!(text, "This call would pass ", limit, ". It would have changed ", rows, " ");
                say!(text, noun(Measure::Rows, rows), ", and ", remaining, remain);
                say!(text, ". Nothing was written. ");
            }
            (Measure::Rows, _) => say!(text, "You've hit ", limit, ". Nothing was written. "),
            _ => say!(text, "You've hit ", limit, ". "),
        }
        match Some(named).filter(never_fits).or_else(|| all.iter().find(never_fits)) {
            None => say!(text, it, " resets at ", reset, ". "),
            Some(_) if named.tier_limit == 0 => {
                let per = ceiling.schedule.period().name();
                say!(text, "Waiting will not help, since the limit is 0 every ", per, ". ");
            }
            Some(Allowance { ceiling, .. }) => {
                say!(text, it, " resets at ", reset, ", but waiting will not help: ");
                say!(text, "this call is larger than the whole limit for ", about(ceiling), ". ");
            }
        }
        still_works(text, named, all, call);
    })
}

fn written(write: impl FnOnce(&mut String)) -> String {
    let mut text = String::with_capacity(320);
    write(&mut text);
    text
}

/// The ceiling's own words can be trusted only if no other ceiling refuses what it lets through.
fn still_works(text: &mut String, named: &Allowance<'_>, all: &[Allowance<'_>], call: Call<'_>) {
    let is_named = |one: &Allowance<'_>| one.position == named.position;
    let mut spent = all.iter().filter(|other| !is_named(other) && other.remaining() == 0);
    if let Some(own) = &named.ceiling.still_works
        && spent.all(|other| named.remaining() == 0 && named.ceiling.includes(other.ceiling))
    {
        return text.push_str(own);
    }

    let covering = all.iter().filter(|one| one.room_for(call) > 0);
    let bounds =
        covering.filter(|one| one.ceiling.measure == Measure::Rows || one.remaining() == 0);
    match bounds.map(Allowance::remaining).min() {
        Some(1) => say!(text, "A batch of 1 still fits. "),
        Some(most @ 2..) => say!(text, "A batch of up to ", most, " still fits. "),
        _ => {}
    }
    let closed = all.iter().filter(|one| one.remaining() == 0 || is_named(one));
    open_tools(text, closed.map(|one| one.ceiling));
}

fn open_tools<'a>(text: &mut String, closed: impl Iterator<Item = &'a Ceiling> + Clone) {
    let widest = closed.clone().filter(|ceiling| ceiling.tools.is_empty());
    let widest = widest.map(|ceiling| ceiling.measure).min();
    // Once all writes are ruled out, only a ceiling on calls takes anything more away.
    let narrow = closed.filter(|ceiling| widest.is_none() || ceiling.measure == Measure::Calls);
    let tools = distinct(narrow.flat_map(|ceiling| &ceiling.tools));
    match (widest, tools.is_empty()) {
        (Some(Measure::Calls), _) => {
            say!(
                text,
                "No tool can be called for now, and everything already saved is still there."
            );
        }
        (Some(_), true) => say!(text, "Reading still works."),
        (Some(_), false) => say!(text, "Reading still works, except with ", list(&tools), "."),
        (None, _) => say!(text, "Every tool still works except ", list(&tools), "."),
    }
}
