import { reading } from "../input/given.js";
import type { Engine } from "./core.js";
import { readLineages, readQuotas, type Written } from "./document.js";

/** The quotas and lineages of one call. */
export interface Snapshot {
  quotas: Written[];
  /** Read only when there is a key quota. */
  lineages: unknown[][] | undefined;
}

export function takeSnapshot(engine: Engine, input: Record<string, unknown>): Snapshot {
  const quotas = reading("bad-settings", "settings", () => readQuotas(engine, input.settings));
  if (quotas.at(-1)?.scope !== "key") return { quotas, lineages: undefined };
  return {
    quotas,
    lineages: reading("bad-lineages", "lineages", () => readLineages(engine, input.lineages)),
  };
}

/** Compares by content, since callers change their settings in place. */
export function isSameSnapshot(a: Snapshot, b: Snapshot): boolean {
  return (
    isSameList(a.quotas, b.quotas, isSameQuota) &&
    isSameList(a.lineages ?? [], b.lineages ?? [], isSameLineage)
  );
}

function isSameQuota({ scope, id, leaf }: Written, other: Written): boolean {
  return (
    scope === other.scope &&
    id === other.id &&
    // The same `Date` may hold another time by now.
    typeof leaf?.since === "string" &&
    leaf.since === other.leaf?.since &&
    leaf.limit === other.leaf.limit &&
    leaf.reset === other.leaf.reset &&
    leaf.timeZone === other.leaf.timeZone
  );
}

function isSameLineage(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((id, index) => id === b[index]);
}

function isSameList<T>(a: T[], b: T[], isSame: (a: T, b: T) => boolean): boolean {
  return a.length === b.length && a.every((item, index) => isSame(item, b[index] as T));
}
