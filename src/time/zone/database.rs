//! The built-in zone rules. Each zone is unpacked when it is first used.

use std::sync::OnceLock;

use tz::timezone::{AlternateTime, MonthWeekDay, RuleDay, Transition, TransitionRule};
use tz::{LocalTimeType, TimeZone};

use super::packed::{PackedZone, YearlyChange};

// `VERSION`, and `ZONES`: each name with its packed rules, in lower-case order.
include!(concat!(env!("OUT_DIR"), "/zones.rs"));

/// The release of the IANA time zone database that is built in.
pub const TZDB_VERSION: &str = VERSION;

static UNPACKED: [OnceLock<Option<Box<TimeZone>>>; ZONES.len()] = [const { OnceLock::new() }; _];

/// Every IANA name and link that is built in.
pub fn zone_names() -> impl Iterator<Item = &'static str> {
    ZONES.iter().map(|(name, _)| *name)
}

pub(super) fn find(name: &str) -> Option<&'static TimeZone> {
    let lower = |byte: u8| byte.to_ascii_lowercase();
    let order = |(known, _): &(&str, _)| known.bytes().map(lower).cmp(name.bytes().map(lower));
    let index = ZONES.binary_search_by(order).ok()?;
    let (_, packed) = ZONES.get(index)?;
    UNPACKED.get(index)?.get_or_init(|| unpack(packed).map(Box::new)).as_deref()
}

fn unpack(bytes: &[u8]) -> Option<TimeZone> {
    let PackedZone { offsets, transitions, yearly } = postcard::from_bytes(bytes).ok()?;
    let clocks: Vec<_> = offsets.into_iter().map(clock).collect::<Option<_>>()?;
    let rule = match yearly {
        Some([start, end]) => TransitionRule::Alternate(
            AlternateTime::new(
                clock(end.new_offset)?,
                clock(start.new_offset)?,
                day(&start)?,
                start.second_of_day,
                day(&end)?,
                end.second_of_day,
            )
            .ok()?,
        ),
        None => TransitionRule::Fixed(*clocks.get(transitions.last().map_or(0, |last| last.1))?),
    };
    let transitions = transitions.into_iter().scan(0, |at, (elapsed, clock)| {
        *at += elapsed;
        Some(Transition::new(*at, clock))
    });
    TimeZone::new(transitions.collect(), clocks, Vec::new(), Some(rule)).ok()
}

fn clock(seconds_east: i32) -> Option<LocalTimeType> {
    LocalTimeType::with_ut_offset(seconds_east).ok()
}

fn day(change: &YearlyChange) -> Option<RuleDay> {
    MonthWeekDay::new(change.month, change.week, change.weekday).ok().map(RuleDay::MonthWeekDay)
}
