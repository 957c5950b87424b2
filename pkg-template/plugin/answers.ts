// Joins the tuples from `src/js/plugin/answers.rs` with what the settings say as written.

import type { Day, Entry, History, Leaf, Refusal } from "../types.js";
import type { Written } from "./document.js";

type DayTuple = [dayStart: number, resetsAt: number, count: number | string, unknownTurns: number];

type EntryTuple = [
  quota: number,
  today: DayTuple,
  remaining: number,
  spent: boolean,
  orphan: boolean,
  advisory: string | null,
];

export function toEntries(tuples: EntryTuple[], quotas: Written[]): Entry[] {
  return tuples.map((tuple) => toEntry(tuple, quotas));
}

export function toRefusal(tuple: [EntryTuple, string] | null, quotas: Written[]): Refusal | null {
  if (tuple === null) return null;
  const [entry, message] = tuple;
  return Object.assign(toEntry(entry, quotas), { code: "quota_exceeded", message } as const);
}

export function toHistories(tuples: DayTuple[][], quotas: Written[]): History[] {
  return tuples.map((days, quota) => {
    const { scope, id } = quotas[quota] as Written;
    return { scope, id, days: days.map(toDay) };
  });
}

function toEntry(tuple: EntryTuple, quotas: Written[]): Entry {
  const [quota, today, remaining, spent, orphan, advisory] = tuple;
  const { scope, id, leaf } = quotas[quota] as Written;
  const { limit, since, reset, timeZone } = leaf as Leaf;
  const { count, unknownTurns, dayStart, resetsAt } = toDay(today);
  return {
    scope,
    id,
    limit,
    since,
    reset,
    timeZone,
    count,
    unknownTurns,
    remaining,
    spent,
    orphan,
    dayStart,
    resetsAt,
    advisory,
  };
}

function toDay([dayStart, resetsAt, count, unknownTurns]: DayTuple): Day {
  return { dayStart: isoString(dayStart), resetsAt: isoString(resetsAt), count, unknownTurns };
}

/** The same few resets come up all day, and `toISOString` costs more than a ledger's count. */
const isoStrings = new Map<number, string>();

export function isoString(millis: number): string {
  let text = isoStrings.get(millis);
  if (text === undefined) {
    if (isoStrings.size >= 4096) isoStrings.clear();
    text = new Date(millis).toISOString();
    isoStrings.set(millis, text);
  }
  return text;
}
