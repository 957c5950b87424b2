//! The parts that the sentences about ceilings are made of.

use std::fmt::{self, Display, Formatter, from_fn};

use chrono::Datelike;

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

    fn words(self) -> String {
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

impl Display for Reset<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let known = self.ceiling.last_reset.take().filter(|(at, _)| *at == self.at);
        let (at, words) = known.unwrap_or_else(|| (self.at, self.words()));
        f.write_str(&words)?;
        self.ceiling.last_reset.replace(Some((at, words)));
        Ok(())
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

pub(super) fn about(ceiling: &Ceiling) -> impl Display {
    own_or(&ceiling.about, subject(ceiling, 2))
}

pub(super) fn own_or(own: &Option<String>, generated: impl Display) -> impl Display {
    from_fn(move |f| match own {
        Some(own) => f.write_str(own),
        None => generated.fmt(f),
    })
}

/// What a ceiling limits, such as "calls to search".
pub(super) fn subject(ceiling: &Ceiling, count: u64) -> impl Display {
    let (noun, tools) = (noun(ceiling.measure, count), list(&ceiling.tools));
    from_fn(move |f| match (ceiling.measure, ceiling.tools.is_empty()) {
        (Measure::Calls, true) => write!(f, "tool {noun}"),
        (Measure::Calls, false) => write!(f, "{noun} to {tools}"),
        (Measure::Writes, true) => f.write_str(noun),
        (Measure::Writes, false) => write!(f, "{noun} with {tools}"),
        (Measure::Rows, true) => write!(f, "changed {noun}"),
        (Measure::Rows, false) => write!(f, "{noun} changed with {tools}"),
    })
}

pub(super) fn noun(measure: Measure, count: u64) -> &'static str {
    let (one, many) = match measure {
        Measure::Calls => ("call", "calls"),
        Measure::Writes => ("write", "writes"),
        Measure::Rows => ("record", "records"),
    };
    if count == 1 { one } else { many }
}

pub(super) fn list(names: &[impl Display]) -> impl Display {
    from_fn(move |f| {
        names.iter().enumerate().try_for_each(|(index, name)| match index {
            0 => name.fmt(f),
            _ if index + 1 == names.len() => write!(f, " and {name}"),
            _ => write!(f, ", {name}"),
        })
    })
}
