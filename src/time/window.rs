//! The hour, day, week or month that a limit counts over.

use std::cell::Cell;

use chrono::{Datelike, Months, NaiveDate, NaiveTime};

use crate::input::error::{Code, Error};
use crate::input::given::Given;
use crate::time::instant::Instant;
use crate::time::timestamp::minutes;
use crate::time::zone::Zone;

const HOUR: i64 = 3_600_000;
pub(crate) const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// From one reset up to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// Its first instant.
    pub start: Instant,
    /// The next window's first instant.
    pub resets_at: Instant,
}

/// How often a count starts again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    /// Steps of 60 real minutes from the day's start. The last one ends with the day.
    Hour,
    /// Each date.
    Day,
    /// On one weekday, with Monday as 0.
    Week(u32),
    /// On one date, or on the last of a shorter month.
    Month(u32),
}

impl Period {
    /// Checks the `per` and `on` fields of the object at `path`.
    pub fn check(
        per: &Given,
        on: &Given,
        code: Code,
        path: impl Fn() -> String,
    ) -> Result<Self, Error> {
        let bad =
            |field, found, expected| Error::unexpected(code, &(path() + field), found, expected);
        match (per.text(), on) {
            (Some("hour"), Given::Missing) => Ok(Self::Hour),
            (Some("day"), Given::Missing) => Ok(Self::Day),
            (Some("hour" | "day"), _) => {
                Err(bad(".on", on, "none, as only weeks and months have one"))
            }
            (Some("week"), Given::Missing) => Ok(Self::Week(0)),
            (Some("week"), _) => {
                (WEEKDAYS.iter().position(|name| on.text() == Some(&name.to_ascii_lowercase())))
                    .map(|weekday| Self::Week(weekday as u32))
                    .ok_or_else(|| bad(".on", on, "a weekday from \"monday\" to \"sunday\""))
            }
            (Some("month"), Given::Missing) => Ok(Self::Month(1)),
            (Some("month"), _) => match on.whole() {
                Some(date @ 1..=31) => Ok(Self::Month(date as u32)),
                _ => Err(bad(".on", on, "a date from 1 to 31")),
            },
            _ => Err(bad(".per", per, "\"hour\", \"day\", \"week\" or \"month\"")),
        }
    }

    /// As `per` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hour => "hour",
            Self::Day => "day",
            Self::Week(_) => "week",
            Self::Month(_) => "month",
        }
    }

    /// The date of a reset: the one in `date`'s own day, week or month, or `steps` on from it.
    fn reset_date(self, date: NaiveDate, steps: i32) -> Option<NaiveDate> {
        let days = match self {
            Self::Hour | Self::Day => steps,
            Self::Week(on) => steps * 7 + on as i32 - date.weekday().num_days_from_monday() as i32,
            Self::Month(on) => {
                // Adding months to a date in January, which has them all, stops at a month's end.
                let january = NaiveDate::from_ymd_opt(date.year() - 1, 1, on)?;
                let months = (date.month0() + 12).checked_add_signed(steps)?;
                return january.checked_add_months(Months::new(months));
            }
        };
        NaiveDate::from_epoch_days(date.to_epoch_days() + days)
    }
}

/// Resets at one wall-clock time.
#[derive(Clone, Debug)]
pub struct Schedule {
    period: Period,
    reset: NaiveTime,
    zone: Zone,
    zone_name: String,
    /// Questions come many times a day, and searching the zone's rules is most of their cost.
    last_day: Cell<Option<Window>>,
    last_window: Cell<Option<Window>>,
}

impl Schedule {
    /// Checks the `reset` and `timeZone` fields of the object at `path`. The period is a day.
    pub fn check(
        reset: &Given,
        zone: &Given,
        code: Code,
        path: impl Fn() -> String,
    ) -> Result<Self, Error> {
        let expected = "HH:MM from \"00:00\" to \"23:59\"";
        let bad_reset = || Error::unexpected(code, &(path() + ".reset"), reset, expected);
        Ok(Self {
            period: Period::Day,
            reset: reset.text().and_then(time_of_day).ok_or_else(bad_reset)?,
            zone: Zone::check(zone, code, || path() + ".timeZone")?,
            zone_name: zone.text().unwrap_or_default().to_owned(),
            last_day: Cell::new(None),
            last_window: Cell::new(None),
        })
    }

    /// The same time and zone, with another period.
    pub fn every(self, period: Period) -> Self {
        Self { period, last_window: Cell::new(None), ..self }
    }

    /// How often it resets.
    pub fn period(&self) -> Period {
        self.period
    }

    /// The window from the latest reset at or before `now` to the next one.
    pub fn window_holding(&self, now: Instant) -> Result<Window, Error> {
        match self.period {
            Period::Hour => self.day_holding(now).map(|day| {
                let start = now.plus_millis(-((now.millis() - day.start.millis()) % HOUR));
                Window { start, resets_at: start.plus_millis(HOUR).min(day.resets_at) }
            }),
            Period::Day => self.day_holding(now),
            period => self.recall(&self.last_window, period, now),
        }
    }

    /// The day that holds `now`, whatever the period.
    pub fn day_holding(&self, now: Instant) -> Result<Window, Error> {
        self.recall(&self.last_day, Period::Day, now)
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

    fn recall(
        &self,
        last: &Cell<Option<Window>>,
        period: Period,
        now: Instant,
    ) -> Result<Window, Error> {
        let known = last.get().filter(|window| (window.start..window.resets_at).contains(&now));
        last.set(known.or_else(|| self.find(period, now)));
        last.get().ok_or_else(|| Error::new(Code::BadTime, "now", "is outside the zone's rules"))
    }

    fn find(&self, period: Period, now: Instant) -> Option<Window> {
        let today = self.zone.wall_clock(now)?.date();
        let reset =
            |steps| self.zone.first_reading(period.reset_date(today, steps)?.and_time(self.reset));
        let (mut steps, mut start) = (0, reset(0)?);
        while start > now {
            steps -= 1;
            start = reset(steps)?;
        }
        // When clocks go back across midnight, tomorrow's reset may already have passed.
        loop {
            steps += 1;
            let resets_at = reset(steps)?;
            if resets_at > now {
                return Some(Window { start, resets_at });
            }
            start = resets_at;
        }
    }
}

fn time_of_day(text: &str) -> Option<NaiveTime> {
    let [h0, h1, b':', m0, m1] = *text.as_bytes() else { return None };
    let minutes = minutes([h0, h1], [m0, m1])?.unsigned_abs();
    NaiveTime::from_num_seconds_from_midnight_opt(minutes * 60, 0)
}
