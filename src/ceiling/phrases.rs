//! The parts that the sentences about ceilings are made of.

use chrono::Datelike;

use super::words::{Words, say};
use super::{Ceiling, Measure};
use crate::time::instant::Instant;
use crate::time::window::Period;

/// Such as "midnight Pacific". It is the clock's real reading, even if `reset` is skipped.
#[derive(Clone, Copy)]
pub(super) struct Reset<'a> {
    ceiling: &'a Ceiling,
    at: Instant,
    zone_label: &'a str,
}

impl<'a> Reset<'a> {
    pub(super) fn new(ceiling: &'a Ceiling, at: Instant, zone_label: &'a str) -> Self {
        Self { ceiling, at, zone_label }
    }

    fn read_clock(self) -> String {
        let (date, time) = self.ceiling.schedule.zone().reading(self.at);
        let time = match time.as_str() {
            "00:00" => "midnight",
            "12:00" => "noon",
            time => time,
        };
        match self.ceiling.schedule.period() {
            Period::Hour | Period::Day => format!("{time} {}", self.zone_label),
            _ => format!("{time} {} on {} {date}", self.zone_label, date.weekday()),
        }
    }
}

impl Words for Reset<'_> {
    fn add_to(self, text: &mut String) {
        match &mut *self.ceiling.last_reset.borrow_mut() {
            Some((at, words)) if *at == self.at => text.push_str(words),
            last => text.push_str(&last.insert((self.at, self.read_clock())).1),
        }
    }
}

pub(super) fn this_window(ceiling: &Ceiling) -> &'static str {
    match ceiling.schedule.period() {
        Period::Hour => "this hour's",
        Period::Day => "today's",
        Period::Week(_) => "this week's",
        Period::Month(_) => "this month's",
    }
}

pub(super) fn about(ceiling: &Ceiling) -> impl Words {
    own_or(&ceiling.about, subject(ceiling, 2))
}

pub(super) fn own_or(own: &Option<String>, generated: impl Words) -> impl Words {
    move |text: &mut String| match own {
        Some(own) => text.push_str(own),
        None => generated.add_to(text),
    }
}

/// What a ceiling limits, such as "calls to search".
pub(super) fn subject(ceiling: &Ceiling, count: u64) -> impl Words {
    let (noun, tools) = (noun(ceiling.measure, count), list(&ceiling.tools));
    move |text: &mut String| match (ceiling.measure, ceiling.tools.is_empty()) {
        (Measure::Calls, true) => say!(text, "tool ", noun),
        (Measure::Calls, false) => say!(text, noun, " to ", tools),
        (Measure::Writes, true) => say!(text, noun),
        (Measure::Writes, false) => say!(text, noun, " with ", tools),
        (Measure::Rows, true) => say!(text, "changed ", noun),
        (Measure::Rows, false) => say!(text, noun, " changed with ", tools),
    }
}

pub(super) fn noun(measure: Measure, count: u64) -> &'static str {
    let (one, many) = match measure {
        Measure::Calls => ("call", "calls"),
        Measure::Writes => ("write", "writes"),
        Measure::Rows => ("record", "records"),
    };
    if count == 1 { one } else { many }
}

pub(super) fn list(names: &[impl AsRef<str>]) -> impl Words {
    move |text: &mut String| {
        for (index, name) in names.iter().map(AsRef::as_ref).enumerate() {
            match index {
                0 => say!(text, name),
                _ if index + 1 == names.len() => say!(text, " and ", name),
                _ => say!(text, ", ", name),
            }
        }
    }
}
