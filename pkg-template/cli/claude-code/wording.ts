// What a person who uses Claude Code is told. The core's own sentences are for whoever runs a host.

import { existsSync } from "node:fs";
import { wallClock } from "../../index.js";
import { roundedUp } from "../../survey/suggestion.js";
import type { Entry, Unit } from "../../types.js";
import { suggested } from "../output/shell.js";
import { amount } from "../output/terminal.js";
import { exactQuantity, THIS_WINDOW } from "../output/words.js";

const EACH = { hour: "Hourly", day: "Daily", week: "Weekly", month: "Monthly" };
const PERIODS = Object.keys(EACH);

export const REBUILT =
  "daily-quota's index was damaged, and has been rebuilt. Usage in deleted transcripts is lost.";

/** Whole dollars go without their cents, since a status line has little room. */
const withoutCents = (text: string) => text.replace(/\.00$/, "");

export const short = (count: number | string, unit: Unit): string =>
  withoutCents(amount(count, unit));

/** Such as `$12.40 of $20 today`. */
function standing({ count, limit, extra, unit, per, unknownTurns }: Entry): string {
  const used = `${unknownTurns > 0 ? "at least " : ""}${short(count, unit)}`;
  return `${used} of ${withoutCents(exactQuantity(limit + extra, unit))} ${THIS_WINDOW[per]}`;
}

const shortestFirst = (entries: Entry[]) =>
  entries.toSorted((a, b) => PERIODS.indexOf(a.per) - PERIODS.indexOf(b.per));

export const statusLine = (entries: Entry[], isEnabled: boolean): string =>
  shortestFirst(entries)
    .map((entry) => standing(entry) + (entry.spent ? " (spent)" : ""))
    .concat(isEnabled ? [] : "not enforced")
    .join(" · ");

function resetTime({ resetsAt, timeZone }: Entry): string {
  const [date, time] = wallClock(resetsAt, timeZone).split(" ");
  return `${time} ${timeZone} on ${date}`;
}

export const warning = (entry: Entry): string =>
  `Claude Code is past ${entry.passed}% of its ${title(entry).toLowerCase()}: ${standing(entry)}. It resets at ${resetTime(entry)}.`;

const title = ({ per, scope }: Entry) => `${EACH[per]} ${scope === "budget" ? "budget" : "quota"}`;

/** It names every spent limit, so that its reset and its command really let work go on. */
export function spent(entries: Entry[], org: string): string {
  const all = shortestFirst(entries.filter(({ spent }) => spent));
  const last = all.reduce((a, b) => (b.resetsAt > a.resetsAt ? b : a));
  const reset = all.some(({ limit }) => limit === 0)
    ? "A limit of 0 holds until it is raised."
    : `${all.length > 1 ? "The last one" : "It"} resets at ${resetTime(last)}.`;
  return [
    ...all.map((entry) => `${title(entry)} spent: ${standing(entry)}.`),
    reset,
    "To go on now, run this in a terminal:",
    all.map((entry) => suggested(topUp(entry), org)).join(" && "),
  ].join(" ");
}

/** Enough to cover what is over, and a quarter of the limit more. */
function topUp({ scope, id, unit, count, limit, extra }: Entry): string[] {
  const over = Number(count) - limit - extra;
  const room = limit / 4 || { usd: 5, tokens: 1_000_000 }[unit];
  const more = roundedUp(over + room, unit === "usd" ? 0.01 : 1);
  if (scope === "budget") return ["grant", "--budget", id, `--${unit}`, String(more)];
  return ["set", `--${scope}`, id, "--limit", String(limit + more)];
}

/** What a host puts before the cause of a failure. */
const FOR_A_HOST = /^The limit check failed.*?: /;

export const failure = (cause: string): string =>
  `daily-quota cannot tell what is left to spend, so it stopped Claude Code: ${cause.replace(FOR_A_HOST, "").replace(/\.$/, "")}. Mend that, or remove the daily-quota entries under hooks in Claude Code's settings.json, as daily-quota uninstall does.`;

export const uncovered = (account: string | null, org: string): string =>
  `no budget or quota in ${org} covers ${account === null ? "Claude Code" : `account "${account}"`}`;

export function uncounted(transcript: string, org: string): string {
  const cause = existsSync(transcript)
    ? `its transcript, ${transcript}, is outside the folders that are read. Name its folder in the hook's --claude-code`
    : "it writes no transcript. Start Claude Code without --no-session-persistence";
  return `daily-quota stopped this session, which it cannot count: ${cause}, or turn the cap off in a terminal: ${suggested(["disable"], org)}`;
}
