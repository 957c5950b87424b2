//! The day that a quota or a ceiling counts over.

use std::cell::Cell;

use chrono::{NaiveDate, NaiveTime};

use crate::error::{Code, Error};
use crate::given::Given;
use crate::instant::Instant;
use crate::timestamp::minutes;
use crate::zone::Zone;

/// From one reset up to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Day {
    /// The day's first instant.
    pub start: Instant,
    /// The next day's first instant.
    pub resets_at: Instant,
}

/// A reset at one wall-clock time each day.
#[derive(Clone, Debug)]
pub struct Schedule {
    reset: NaiveTime,
    zone: Zone,
    zone_name: String,
    /// Questions come many times a day, and searching the zone's rules is most of their cost.
    last_day: Cell<Option<Day>>,
}

impl Schedule {
    /// Checks the `reset` and `timeZone` fields of the object at `path`.
    pub fn check(
        reset: &Given,
        zone: &Given,
        code: Code,
        path: impl Fn() -> String,
    ) -> Result<Self, Error> {
        let expected = "HH:MM from \"00:00\" to \"23:59\"";
        let bad_reset = || Error::unexpected(code, &(path() + ".reset"), reset, expected);
        Ok(Self {
            reset: reset.text().and_then(time_of_day).ok_or_else(bad_reset)?,
            zone: Zone::check(zone, code, || path() + ".timeZone")?,
            zone_name: zone.text().unwrap_or_default().to_owned(),
            last_day: Cell::new(None),
        })
    }

    /// The day from the latest reset at or before `now` to the next one.
    pub fn day_holding(&self, now: Instant) -> Result<Day, Error> {
        let day = self
            .last_day
            .get()
            .filter(|day| (day.start..day.resets_at).contains(&now))
            .or_else(|| self.find_day(now))
            .ok_or_else(|| Error::new(Code::BadTime, "now", "is outside the zone's rules"))?;
        self.last_day.set(Some(day));
        Ok(day)
    }

    /// The resets around the last `days` days, oldest first: one more than there are days.
    pub(crate) fn resets_up_to(&self, now: Instant, days: usize) -> Result<Vec<Instant>, Error> {
        let mut day = self.day_holding(now)?;
        let mut resets = vec![day.resets_at, day.start];
        while resets.len() <= days {
            // Stepping by instants, not dates, passes over a date that the zone skipped.
            day = self.day_holding(day.start.plus_millis(-1))?;
            resets.push(day.start);
        }
        resets.reverse();
        Ok(resets)
    }

    pub(crate) fn zone(&self) -> Zone {
        self.zone
    }

    /// The zone as a sentence names it.
    pub(crate) fn zone_label(&self) -> String {
        let utc = if self.zone_name.starts_with(['+', '-']) { "UTC" } else { "" };
        format!("{utc}{}", self.zone_name)
    }

    fn find_day(&self, now: Instant) -> Option<Day> {
        let mut date = self.zone.wall_clock(now)?.date();
        let mut start = self.reset_on(date)?;
        while start > now {
            date = date.pred_opt()?;
            start = self.reset_on(date)?;
        }
        // When clocks go back across midnight, tomorrow's reset may already have passed.
        loop {
            date = date.succ_opt()?;
            let resets_at = self.reset_on(date)?;
            if resets_at > now {
                return Some(Day { start, resets_at });
            }
            start = resets_at;
        }
    }

    fn reset_on(&self, date: NaiveDate) -> Option<Instant> {
        self.zone.first_reading(date.and_time(self.reset))
    }
}

fn time_of_day(text: &str) -> Option<NaiveTime> {
    let [h0, h1, b':', m0, m1] = *text.as_bytes() else { return None };
    let minutes = minutes([h0, h1], [m0, m1])?.unsigned_abs();
    NaiveTime::from_num_seconds_from_midnight_opt(minutes * 60, 0)
}
