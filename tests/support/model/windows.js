import { fail } from "./values.js";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const RESET = /^([01]\d|2[0-3]):([0-5]\d)$/;
const OFFSET = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/;
const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];

/** A function from an instant to the zone's wall clock, read as if it were UTC. */
function createClock(timeZone) {
  const [, sign, hours, minutes = 0] = OFFSET.exec(timeZone) ?? [];
  if (sign) return (at) => at + Number(`${sign}1`) * (hours * 60 + Number(minutes)) * 60_000;
  const units = ["year", "month", "day", "hour", "minute", "second"];
  const fields = Object.fromEntries(units.map((unit) => [unit, "numeric"]));
  let format;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone, hourCycle: "h23", ...fields });
  } catch {
    fail("bad-leaf", "timeZone");
  }
  return (at) => {
    const [month, day, year, hour, minute, second] = format.format(at).match(/\d+/g);
    return Date.UTC(year, month - 1, day, hour, minute, second, at - Math.floor(at / 1000) * 1000);
  };
}

function firstReading(clock, wall) {
  const [early, late] = [wall - DAY, wall + DAY].map((at) => wall - (clock(at) - at));
  if (clock(early) === wall) return early;
  if (clock(late) === wall) return late;
  let [before, after] = [late, early];
  while (after - before > 1) {
    const middle = Math.floor((before + after) / 2);
    if (clock(middle) >= wall) after = middle;
    else before = middle;
  }
  return after;
}

/** Each gives a function from `n` to the first date of the nth period after one that `date` is in. */
const FIRST_DATES = {
  day: (date) => (n) => date + n * DAY,
  week(date, on) {
    const daysIn = (new Date(date).getUTCDay() - WEEKDAYS.indexOf(on) + 7) % 7;
    return (n) => date + (7 * n - daysIn) * DAY;
  },
  month(date, on) {
    const [year, month] = [new Date(date).getUTCFullYear(), new Date(date).getUTCMonth()];
    const first = (n) => Math.min(Date.UTC(year, month + n, on), Date.UTC(year, month + n + 1, 0));
    return first(0) <= date ? first : (n) => first(n - 1);
  },
};

function findWindow({ clock, resetMillis, per, on, daily }, now) {
  if (per === "hour") {
    const day = windowHolding(daily, now);
    const start = now - ((now - day.start) % HOUR);
    return { start, end: Math.min(start + HOUR, day.end) };
  }
  const firstDate = FIRST_DATES[per](Math.floor((clock(now) - resetMillis) / DAY) * DAY, on);
  let start = firstReading(clock, firstDate(0) + resetMillis);
  for (let n = 1; ; n++) {
    const end = firstReading(clock, firstDate(n) + resetMillis);
    if (end > now) return { start, end };
    start = end;
  }
}

/** Questions come many times a window, so each schedule remembers its last, with its text. */
export function windowHolding(schedule, now) {
  const { last } = schedule;
  if (last && last.start <= now && now < last.end) return last;
  const { start, end } = findWindow(schedule, now);
  const [startText, endText] = [start, end].map((at) => new Date(at).toISOString());
  schedule.last = { start, end, startText, endText };
  return schedule.last;
}

function checkOn(per, on) {
  if (per === "week" && (on === undefined || WEEKDAYS.includes(on))) return on ?? "monday";
  const isDate = Number.isInteger(on) && on >= 1 && on <= 31;
  if (per === "month" && (on === undefined || isDate)) return on ?? 1;
  if ((per === "hour" || per === "day") && on === undefined) return on;
  return fail("bad-leaf", "per or on");
}

const [clocks, schedules] = [new Map(), new Map()];

export function scheduleOf(reset, timeZone, per = "day", givenOn = undefined) {
  if (typeof reset !== "string" || typeof timeZone !== "string") fail("bad-leaf", "the schedule");
  const on = checkOn(per, givenOn);
  return schedules.getOrInsertComputed(`${per}|${on}|${reset}|${timeZone}`, () => {
    const [, hours, minutes] = RESET.exec(reset) ?? fail("bad-leaf", "reset");
    const clock = clocks.getOrInsertComputed(timeZone, createClock);
    const schedule = { clock, resetMillis: (hours * 60 + Number(minutes)) * 60_000, per, on };
    return Object.assign(schedule, {
      daily: per === "day" ? schedule : scheduleOf(reset, timeZone),
    });
  });
}
