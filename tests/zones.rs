//! Windows in every zone, around every transition, against two other sources of zone rules.

#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::BTreeSet;

use chrono::{
    DateTime, Datelike, Months, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeDelta, TimeZone,
    Timelike,
};
use chrono_tz::Tz;
use daily_quota::{Code, Instant, Period, Schedule, Zone, zone_names};

/// Zones whose rules from 1970 on differ between chrono-tz's tzdb 2025b and the built-in release.
/// Many more differ before 1970, where only the built-in rules have tzdb's `backzone` history.
const CHANGED_SINCE_2025B: &str = "
    Africa/Casablanca Africa/El_Aaiun America/Bogota America/Edmonton America/Ensenada
    America/Havana America/Inuvik America/Rainy_River America/Santa_Isabel America/Tijuana
    America/Vancouver America/Winnipeg America/Yellowknife Asia/Tehran Canada/Central
    Canada/Mountain Canada/Pacific Cuba Europe/Chisinau Europe/Tiraspol Iran Mexico/BajaNorte";

const DAY: i64 = 86_400;
/// 2099-01-01. chrono-tz knows no later transitions.
const LAST_SECOND: i64 = 4_070_908_800;

fn instant(second: i64) -> Instant {
    Instant::from_millis(second as f64 * 1000.0).unwrap()
}

fn utc(second: i64) -> NaiveDateTime {
    DateTime::from_timestamp(second, 0).unwrap().naive_utc()
}

fn source_offset(name: &str) -> impl Fn(i64) -> i64 {
    let rules = tzdb_data::find_tz(name.as_bytes()).unwrap();
    |second| rules.find_local_time_type(second).unwrap().ut_offset().into()
}

fn chrono_tz_offset(zone: Tz) -> impl Fn(i64) -> i64 {
    move |second| zone.offset_from_utc_datetime(&utc(second)).fix().local_minus_utc().into()
}

/// Each second at which the offset changes, from 1840 on.
fn transitions(offset: impl Fn(i64) -> i64) -> Vec<i64> {
    let step = 3 * DAY;
    let starts = (-4_102_444_800..LAST_SECOND).step_by(step as usize);
    let changes = starts.filter(|&start| offset(start) != offset(start + step)).map(|start| {
        let (mut before, mut after) = (start, start + step);
        while after - before > 1 {
            let middle = before.midpoint(after);
            *if offset(middle) == offset(start) { &mut before } else { &mut after } = middle;
        }
        after
    });
    changes.collect()
}

/// The first second at which chrono-tz has the clock read `wall` or later.
fn first_reading(zone: Tz, wall: NaiveDateTime) -> i64 {
    match zone.from_local_datetime(&wall).earliest() {
        Some(reading) => reading.timestamp(),
        None => chrono_tz::GapInfo::new(&wall, &zone).unwrap().end.unwrap().timestamp(),
    }
}

fn schedule(name: &str, reset: NaiveTime, period: Period) -> Schedule {
    let reset = reset.format("%H:%M").to_string();
    let daily = Schedule::check(&reset.as_str().into(), &name.into(), Code::BadLeaf, String::new);
    daily.unwrap().every(period)
}

/// Each window near the transition runs from one of the `resets` to the next.
fn assert_windows_match(schedule: &Schedule, resets: &BTreeSet<i64>, transition: i64, reach: i64) {
    let near = resets.range(transition - reach..=transition + reach).copied();
    for now in near.chain([transition]).flat_map(|second| [second - 1, second]) {
        // A schedule remembers its last window, and a fresh copy must work each one out.
        let window = schedule.clone().window_holding(instant(now)).unwrap();
        let expected = [resets.range(..=now).next_back(), resets.range(now + 1..).next()];
        let expected = expected.map(|second| instant(*second.unwrap()));
        assert_eq!([window.start, window.resets_at], expected, "{schedule:?}, {}", utc(now));
    }
}

/// The resets of a schedule that starts on `date`, for a few periods each way.
fn resets(zone: Tz, period: Period, date: NaiveDate, time: NaiveTime) -> BTreeSet<i64> {
    let nth = |n: i32| match period {
        Period::Hour | Period::Day => date + TimeDelta::days(n.into()),
        Period::Week(_) => date + TimeDelta::weeks(n.into()),
        Period::Month(on) => {
            let month = date - Months::new(4) + Months::new((n + 4) as u32);
            month.with_day(on.min(month.num_days_in_month().into())).unwrap()
        }
    };
    let reach = if matches!(period, Period::Hour | Period::Day) { 4 } else { 1 };
    let starts: Vec<_> =
        (-reach..=reach).map(|n| first_reading(zone, nth(n).and_time(time))).collect();
    match period {
        Period::Hour => {
            starts.array_windows().flat_map(|&[from, to]| (from..to).step_by(3600)).collect()
        }
        _ => starts.into_iter().collect(),
    }
}

/// `clear` is how far the two sources agree on each side of the transition.
fn assert_transition_matches(name: &str, zone: Tz, transition: i64, clear: i64) {
    let wall = utc(transition + chrono_tz_offset(zone)(transition - 1));
    // Just outside, on the edges of, and inside a gap or a repeat.
    for (index, minutes) in [-61, -60, -30, 0, 30, 60].into_iter().enumerate() {
        let start = (wall + TimeDelta::minutes(minutes)).with_second(0).unwrap();
        let (date, time) = (start.date(), start.time());
        let mut periods = vec![(Period::Day, DAY)];
        // The others are built on days, so each transition tries them with one reset.
        if (transition / DAY).rem_euclid(6) as usize == index {
            periods.push((Period::Hour, DAY / 8));
            if clear > 35 * DAY {
                periods.push((Period::Week(date.weekday().num_days_from_monday()), DAY));
                periods.push((Period::Month(date.day()), DAY));
            }
        }
        for (period, reach) in periods {
            let resets = resets(zone, period, date, time);
            assert_windows_match(&schedule(name, time, period), &resets, transition, reach);
        }
    }
}

#[test]
fn the_packed_rules_are_those_of_their_source() {
    assert_eq!(zone_names().count(), tzdb_data::TZ_NAMES.len());
    for name in zone_names() {
        let (zone, offset) = (Zone::parse(&name.to_uppercase()).unwrap(), source_offset(name));
        let far = [-62_000_000_000, 253_000_000_000, 253_015_000_000];
        for second in transitions(&offset).into_iter().flat_map(|at| [at - 1, at]).chain(far) {
            assert_eq!(zone.wall_clock(instant(second)), Some(utc(second + offset(second))));
        }
    }
}

#[test]
fn windows_around_every_transition_match_chrono_tz_wherever_the_rules_do() {
    assert_eq!(chrono_tz::IANA_TZDB_VERSION, "2025b");
    let (mut changed, mut compared) = (Vec::new(), 0);
    for zone in chrono_tz::TZ_VARIANTS {
        let name = zone.name();
        let (ours, theirs) = (source_offset(name), chrono_tz_offset(zone));
        let mut all: BTreeSet<_> = transitions(&ours).into_iter().collect();
        all.extend(transitions(&theirs));
        let differs = |&at: &i64| ours(at - 1) != theirs(at - 1) || ours(at) != theirs(at);
        let (different, same): (Vec<_>, Vec<_>) = all.into_iter().partition(differs);
        if different.iter().any(|&second| second >= 0) {
            changed.push(name);
        }
        for transition in same {
            let clear = different.iter().map(|other| (other - transition).abs()).min();
            if let clear = clear.unwrap_or(i64::MAX)
                && clear > 6 * DAY
            {
                assert_transition_matches(name, zone, transition, clear);
                compared += 1;
            }
        }
    }
    assert!(compared > 50_000, "only {compared} transitions");
    assert_eq!(
        changed.join(" "),
        CHANGED_SINCE_2025B.split_whitespace().collect::<Vec<_>>().join(" ")
    );
}
