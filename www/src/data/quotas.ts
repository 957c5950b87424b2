// The quotas of a document, and where each stands.

import type { Day, Entry, Input, Settings } from "daily-quota";
import { history, report } from "daily-quota";
import { documentOf, lineageOf } from "daily-quota/host";

export const HISTORY_DAYS = 30;

export type State = Entry["state"] | "orphaned";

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

/** One for each of the document's quotas, in its order. Throws if anything is wrong. */
export function standingsOf(settings: Settings, usage: Usage): Standing[] {
  const input = { settings, ...usage, detailed: true };
  const histories = history({ ...input, days: HISTORY_DAYS });
  return report(input).map((entry, index) => {
    const tomorrow = { records: [], lineages: [], now: entry.resetsAt };
    return {
      entry,
      state: entry.orphan ? "orphaned" : entry.state,
      days: histories[index]?.days ?? [],
      next: report({ settings: documentOf([{ ...entry, leaf: entry }]), ...tomorrow })[0] as Day,
      lineage: entry.scope === "key" ? lineageOf(usage.lineages ?? [], entry.id) : undefined,
    };
  });
}

export function shareOf({ count, limit }: Entry): number {
  return limit === 0 ? 1 : Number(count) / limit;
}
