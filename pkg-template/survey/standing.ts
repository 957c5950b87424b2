import { documentOf, type Written } from "../document/levels.js";
import { history, report } from "../index.js";
import type { Day, Entry, Input } from "../types.js";
import { answerOf } from "./sift.js";
import type { Named, Standing } from "./types.js";

export const DAYS = 30;
const MINUTE = 60_000;

/** A question but for its document. */
export type Counting = Omit<Input, "settings" | "now"> & { now: number };

/** `entries` are the report of `quotas`, in the same order. */
export function standingsOf(
  quotas: Written[],
  entries: Entry[],
  counting: Counting,
  charted: readonly Named[] = quotas,
): Standing[] {
  const names = new Set(charted.map(({ scope, id }) => `${scope} ${id}`));
  const some = quotas.filter(({ scope, id }) => names.has(`${scope} ${id}`));
  const days = new Map(daysOf(some, counting).map((own, index) => [some[index], own]));
  const nextDayEnds = new Map<string, string>();
  return entries.map((entry, index) => {
    const schedule = `${entry.reset} ${entry.timeZone}`;
    const nextDayEnd = nextDayEnds.get(schedule) ?? nextDayEndOf(entry, counting.now);
    nextDayEnds.set(schedule, nextDayEnd);
    return {
      entry,
      days: days.get(quotas[index]) ?? [],
      nextDayEnd,
      wholeCount: wholeCountOf(quotas[index] as Written, entry, counting),
      runsOutAt: runsOutAt(entry, counting.now),
    };
  });
}

/** Empty if the records have been pruned, which takes nothing from the current windows. */
export function daysOf(quotas: Written[], counting: Counting): Day[][] {
  if (quotas.length === 0) return [];
  const input = { ...counting, settings: documentOf(quotas), days: DAYS, detailed: true };
  return answerOf(() => history(input).map(({ days }) => days)) ?? [];
}

function nextDayEndOf({ reset, timeZone }: Entry, now: number): string {
  const leaf = { limit: 0, since: new Date(0), reset, timeZone };
  const settings = documentOf([{ scope: "account", id: "any", leaf }]);
  const endOfDay = (now: number | string) =>
    (report({ settings, records: [], now })[0] as Entry).resetsAt;
  return endOfDay(endOfDay(now));
}

function wholeCountOf(quota: Written, entry: Entry, counting: Counting): Standing["wholeCount"] {
  if (countedFrom(entry) <= Date.parse(entry.windowStart)) return null;
  const leaf = { ...(quota.leaf as object), since: entry.windowStart };
  const input = { ...counting, settings: documentOf([{ ...quota, leaf }]) };
  // The reset may have been made to leave behind records that have no cost.
  return answerOf(() => report(input)[0]?.count) ?? null;
}

const countedFrom = ({ since, windowStart }: Entry): number =>
  Math.max(Date.parse(windowStart), Number(new Date(since ?? windowStart)) || -Infinity);

function runsOutAt(entry: Entry, now: number): string | null {
  const [count, elapsed] = [Number(entry.count), now - countedFrom(entry)];
  if (entry.spent || entry.orphan || count === 0 || elapsed <= 0) return null;
  const at = Math.ceil((now + (elapsed * entry.remaining) / count) / MINUTE) * MINUTE;
  return at < Date.parse(entry.resetsAt) ? new Date(at).toISOString() : null;
}
