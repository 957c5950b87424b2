// The quotas of a document, and where each stands.

import type { Day, Entry, Input, Leaf, Scope, Settings } from "daily-quota";
import { history, mayLaunch, report } from "daily-quota";

export const HISTORY_DAYS = 30;
export const LEVELS = { account: "daily", key: "keys" } as const;

export type State = "spent" | "near" | "fine" | "orphaned";

/** A quota as the document has it. Its leaf may be broken. */
export interface Quota {
  scope: Scope;
  id: string;
  leaf: Partial<Leaf> | null;
}

export interface Standing {
  entry: Entry;
  state: State;
  days: Day[];
  /** The day after this one. */
  next: Day;
  lineage: readonly string[] | undefined;
}

/** All that a count needs but the document. */
export type Usage = Omit<Input, "settings">;

export function quotasOf(settings: Settings): Quota[] {
  return (["account", "key"] as const).flatMap((scope) => {
    const leaves = settings.launch?.limits?.tokens?.[LEVELS[scope]];
    return Object.entries(leaves ?? {}).map(([id, leaf]) => ({ scope, id, leaf }));
  });
}

export function findQuota(settings: Settings, scope: Scope, id: string): Quota | undefined {
  const named = quotasOf(settings).filter((quota) => quota.scope === scope);
  const inAnyCase = (quota: Quota) => scope === "key" && isSameKey(quota.id, id);
  return named.find((quota) => quota.id === id) ?? named.find(inAnyCase);
}

/** A document with this quota alone. */
export function alone({ scope, id, leaf }: Quota): Settings {
  return { launch: { limits: { tokens: { [LEVELS[scope]]: { [id]: leaf } } } } };
}

/** One for each of the document's quotas, in its order. Throws if anything is wrong. */
export function standingsOf(settings: Settings, usage: Usage): Standing[] {
  const histories = history({ settings, ...usage, days: HISTORY_DAYS });
  return report({ settings, ...usage }).map((entry, index) => {
    const tomorrow = { records: [], lineages: [], now: entry.resetsAt };
    const holdsIt = (keys: readonly string[]) => keys.some((key) => isSameKey(key, entry.id));
    return {
      entry,
      state: stateOf(entry),
      days: histories[index]?.days ?? [],
      next: report({ settings: alone({ ...entry, leaf: entry }), ...tomorrow })[0] as Day,
      lineage: entry.scope === "key" ? usage.lineages?.find(holdsIt) : undefined,
    };
  });
}

/** What a refused launch is told: now if the quota is spent, and else once it is. */
export function refusalOf({ entry }: Standing, usage: Usage): string | undefined {
  const owner = entry.scope === "key" ? { modelKeyId: entry.id } : { account: entry.id };
  const spending = { ...owner, input: entry.limit, output: 0, cacheWrite: 0, cacheRead: 0 };
  const leaf = entry.spent ? entry : { ...entry, since: entry.dayStart };
  return mayLaunch({
    ...usage,
    settings: alone({ ...entry, leaf }),
    subject: { account: null, ...owner },
    records: entry.spent ? usage.records : [{ at: entry.dayStart, ...spending }],
  })?.message;
}

export function shareOf({ count, limit }: Entry): number {
  return limit === 0 ? 1 : Number(count) / limit;
}

export const isStopped = (day: Day, limit: number): boolean => Number(day.count) >= limit;

function stateOf({ orphan, spent, advisory }: Entry): State {
  if (orphan) return "orphaned";
  if (spent) return "spent";
  return advisory ? "near" : "fine";
}

const isSameKey = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
