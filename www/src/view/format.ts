import type { Day } from "daily-quota";
import type { State } from "../data/quotas.js";

const whole = new Intl.NumberFormat("en-US");
const short = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });
const WEEKDAY_AND_TIME = {
  weekday: "short",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
} as const;
const viewerClock = new Intl.DateTimeFormat("en-US", WEEKDAY_AND_TIME);
const anyClock = new Intl.DateTimeFormat("en-US", { ...WEEKDAY_AND_TIME, timeZone: "UTC" });
const anyDate = new Intl.DateTimeFormat("en-US", {
  month: "short",
  day: "numeric",
  timeZone: "UTC",
});

export const STATE_WORDS: Record<State, string> = {
  spent: "Spent",
  warning: "Past 80%",
  fine: "Fine",
  orphaned: "Orphaned",
};

export const grouped = (count: number | string): string => whole.format(BigInt(count));
export const compact = (count: number): string => short.format(count);
export const viewerTime = (instant: string): string => viewerClock.format(new Date(instant));

// These take a reading from `wallClock`, as the browser's own zone rules may be older than ours.
const asUtc = (reading: string) => new Date(`${reading.replace(" ", "T")}Z`);
export const timeOf = (reading: string): string => anyClock.format(asUtc(reading));
export const dateOf = (reading: string): string => anyDate.format(asUtc(reading));

export const hoursIn = ({ dayStart, resetsAt }: Day): number =>
  (Date.parse(resetsAt) - Date.parse(dayStart)) / 3_600_000;

export const counted = (count: number, noun: string): string =>
  `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
