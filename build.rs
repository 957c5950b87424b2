//! Packs the zone rules of `tzdb_data`.
//!
//! Linked as they come, they would be two thirds of the wasm, and slow every cold start.

#[path = "src/time/zone/packed.rs"]
mod packed;

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use packed::{PackedZone, YearlyChange};
use tz::timezone::{RuleDay, TransitionRule};
use tz::{LocalTimeType, TimeZoneRef};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=src/time/zone/packed.rs");
    let mut names = tzdb_data::TZ_NAMES.to_vec();
    names.sort_by_key(|name| name.to_ascii_lowercase());

    // The linker keeps one copy of equal byte strings, so a link costs only its name.
    let mut source = format!("const VERSION: &str = {:?};\n", tzdb_data::VERSION);
    writeln!(source, "static ZONES: [(&str, &[u8]); {}] = [", names.len())?;
    for name in names {
        let zone = pack(tzdb_data::find_tz(name.as_bytes()).ok_or(name)?)?;
        let bytes = postcard::to_allocvec(&zone).map_err(|error| error.to_string())?;
        writeln!(source, "({name:?}, b\"{}\"),", bytes.escape_ascii())?;
    }
    source.push_str("];\n");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("zones.rs"), source)?)
}

fn pack(zone: &TimeZoneRef) -> Result<PackedZone> {
    check_spacing(zone)?;
    let mut previous = 0;
    let transitions = zone.transitions().iter().map(|transition| {
        let at = transition.unix_leap_time();
        (at - std::mem::replace(&mut previous, at), transition.local_time_type_index())
    });
    let yearly = match zone.extra_rule() {
        Some(TransitionRule::Alternate(rule)) => Some([
            change(rule.dst_start(), rule.dst_start_time(), rule.dst())?,
            change(rule.dst_end(), rule.dst_end_time(), rule.std())?,
        ]),
        _ => None,
    };
    let offsets = zone.local_time_types().iter().map(LocalTimeType::ut_offset).collect();
    Ok(PackedZone { offsets, transitions: transitions.collect(), yearly })
}

/// A reset is found from the offsets a day before it and a day after.
fn check_spacing(zone: &TimeZoneRef) -> Result<()> {
    let offset = |index| zone.local_time_types().get(index).map(LocalTimeType::ut_offset);
    let mut changes = zone.transitions().to_vec();
    changes.dedup_by_key(|change| offset(change.local_time_type_index()));
    let gaps = changes.array_windows().map(|[a, b]| b.unix_leap_time() - a.unix_leap_time());
    match gaps.min() {
        Some(gap) if gap <= 2 * 86_400 => Err(format!("two changes {gap} s apart").into()),
        _ => Ok(()),
    }
}

fn change(day: &RuleDay, second_of_day: i32, to: &LocalTimeType) -> Result<YearlyChange> {
    let RuleDay::MonthWeekDay(day) = day else {
        return Err(format!("a yearly rule of a new kind: {day:?}").into());
    };
    let (month, week, weekday) = (day.month(), day.week(), day.week_day());
    Ok(YearlyChange { month, week, weekday, second_of_day, new_offset: to.ut_offset() })
}
