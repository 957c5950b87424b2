import type { Entry, Scope } from "daily-quota";
import type { State } from "../data/groups.js";

type Unit = Entry["unit"];

const numbers = (options?: Intl.NumberFormatOptions) => new Intl.NumberFormat("en-US", options);
const DOLLARS = { style: "currency", currency: "USD" } as const;
const whole = numbers();
const cents = numbers(DOLLARS);
const wholeCents = numbers({ ...DOLLARS, roundingMode: "floor" });
const fractions = numbers({ ...DOLLARS, maximumFractionDigits: 9 });
const SHORT = { notation: "compact", maximumSignificantDigits: 3 } as const;
const short = { tokens: numbers(SHORT), usd: numbers({ ...DOLLARS, ...SHORT }) };

const TIME = { weekday: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const DATE = { month: "short", day: "numeric" } as const;
const clocks = (zone?: { timeZone: string }) => ({
  time: new Intl.DateTimeFormat("en-US", { ...TIME, ...zone }),
  dated: new Intl.DateTimeFormat("en-US", { ...TIME, ...DATE, ...zone }),
  date: new Intl.DateTimeFormat("en-US", { ...DATE, ...zone }),
});
const [viewer, utc] = [clocks(), clocks({ timeZone: "UTC" })];

export type Detail = keyof typeof viewer;

export const STATE_WORDS: Record<State, string> = {
  failed: "Check failed",
  spent: "Spent",
  warning: "Near its limit",
  fine: "Fine",
  orphaned: "Orphaned",
};

export const KINDS: Record<Scope, string> = {
  account: "Account",
  key: "Model key",
  budget: "Budget",
};

export const nounOf = (scope: Scope): string => (scope === "budget" ? "budget" : "quota");

export const grouped = (count: number | string): string => whole.format(BigInt(count));
export const compact = (count: number, unit: Unit): string => short[unit].format(count);

export function amount(count: number | string, unit: Unit): string {
  if (unit === "tokens") return grouped(count);
  return (Number(count) < 0.01 ? fractions : cents).format(`${count}` as `${number}`);
}

/** As in a refusal's sentence, a count that is under its limit is never rounded up to it. */
export function countOf({ count, unit, remaining }: Entry): string {
  const isClose = unit === "usd" && remaining > 0 && remaining < 0.01 && Number(count) >= 0.01;
  return isClose ? wholeCents.format(`${count}` as `${number}`) : amount(count, unit);
}

/** A limit, which is shown to its last digit. */
export function exact(limit: number, unit: Unit): string {
  return unit === "usd" ? fractions.format(limit) : grouped(limit);
}

/** Rounded down, in integers: 0.29 × 100 is 28.999… */
export function percentOf({ count, limit, extra, unit }: Entry): string {
  const integer = (value: number | string) =>
    BigInt(unit === "usd" ? Math.round(Number(value) * 1e9) : value);
  const room = integer(limit) + integer(extra);
  return `${whole.format(room === 0n ? 100 : (integer(count) * 100n) / room)}%`;
}

export const viewerTime = (instant: string | number | Date, detail: Detail): string =>
  viewer[detail].format(new Date(instant));

/** This takes a reading from `wallClock`, as the browser's own zone rules may be older than ours. */
export const zoneTime = (reading: string, detail: Detail): string =>
  utc[detail].format(new Date(`${reading.replace(" ", "T")}Z`));

export const hoursBetween = (start: string, end: string): number =>
  (Date.parse(end) - Date.parse(start)) / 3_600_000;

export const counted = (count: number, noun: string): string =>
  `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
