// The cards, by owner, and which of an owner's limits stops it first.

import type { Entry, Lineages } from "daily-quota";
import { lineageOf, quotasOf, type Written } from "daily-quota/host";
import type { Named, Standing } from "daily-quota/survey";
import { attempt } from "./attempt.js";
import { typedOf } from "./fields.js";
import type { Workspace } from "./workspace.js";

export type State = Entry["state"] | "orphaned" | "failed";

/** One card. */
export interface Row {
  quota: Written;
  standing: Standing | undefined;
  fault: string | undefined;
  /** `Account lab`. */
  owner: string;
  lineage: readonly string[] | undefined;
}

export interface Group {
  owner: string;
  rows: Row[];
  /** Of several limits on the owner, the one that stops it first. It may be one on all usage. */
  binding: Row | undefined;
}

export const EVERYONE = "All usage";

export const keyOf = ({ scope, id }: Named): string => `${scope} ${id}`;

export function stateOf({ standing, fault }: Pick<Row, "standing" | "fault">): State | undefined {
  if (fault) return "failed";
  return standing?.entry.orphan ? "orphaned" : standing?.entry.state;
}

export function shareOf({ count, limit, extra }: Entry): number {
  return limit + extra === 0 ? 1 : Number(count) / (limit + extra);
}

export function rowsOf(workspace: Workspace): Row[] {
  const { count, edits, lineages } = workspace;
  const { standings = [], faults = [] } = count.status === "counted" ? count.survey : {};
  const standingOf = new Map(standings.map((standing) => [keyOf(standing.entry), standing]));
  const faultOf = new Map(faults.map((fault) => [keyOf(fault), workspace.describe(fault)]));
  return attempt(() => quotasOf(edits.settings), []).map((quota) => ({
    quota,
    standing: standingOf.get(keyOf(quota)),
    fault: faultOf.get(keyOf(quota)),
    ...ownerOf(quota, lineages?.value),
  }));
}

export function ownerOf({ scope, id, leaf }: Written, lineages: Lineages | undefined) {
  const { owner, ownerId } = scope === "budget" ? typedOf(leaf) : { owner: scope, ownerId: id };
  if (owner === "all") return { owner: EVERYONE, lineage: undefined };
  if (owner === "account") return { owner: `Account ${ownerId}`, lineage: undefined };
  const lineage = agentOf(lineages, ownerId);
  return { owner: `Agent with key ${lineage?.at(-1) ?? ownerId}`, lineage };
}

const agents = new WeakMap<object, Map<string, readonly string[] | undefined>>();

/** Each look-up reads every lineage, so it is remembered. */
export function agentOf(lineages: Lineages | undefined, key: string) {
  if (!Array.isArray(lineages)) return undefined;
  const known = agents.get(lineages) ?? new Map<string, readonly string[] | undefined>();
  const find = () => attempt(() => lineageOf(lineages, key), undefined);
  if (!known.has(key)) agents.set(lineages, known.set(key, find()));
  return known.get(key);
}

/** The owner nearest to a stop comes first, and within a group the limit that stops it. */
export function groupsOf(rows: Row[]): Group[] {
  const byOwner = Map.groupBy(rows.toSorted(byBinding), ({ owner }) => owner);
  const groups = Array.from(byOwner, ([owner, own]) => {
    const shared = owner === EVERYONE ? [] : (byOwner.get(EVERYONE) ?? []).slice(0, 1);
    const limits = [...own.filter((row) => stateOf(row) !== "orphaned"), ...shared];
    const isKnown = limits.length > 1 && limits.every(({ standing, fault }) => standing ?? fault);
    const isLimited = isKnown && stateOf(own[0] as Row) !== "orphaned";
    return { owner, rows: own, binding: isLimited ? limits.sort(byBinding)[0] : undefined };
  });
  const urgency = ({ rows }: Group) => Math.max(...rows.map(urgencyOf));
  return groups.sort((a, b) => urgency(b) - urgency(a));
}

function urgencyOf({ standing, fault }: Row): number {
  if (fault) return Number.MAX_VALUE;
  return !standing || standing.entry.orphan ? -1 : shareOf(standing.entry);
}

/** A failed check stops launches now. Of those that are spent, the last to reset binds. */
function byBinding(a: Row, b: Row): number {
  const stop = ({ standing, fault }: Row) => {
    if (fault) return -Number.MAX_VALUE;
    if (standing?.entry.spent && !standing.entry.orphan)
      return -Date.parse(standing.entry.resetsAt);
    return standing?.runsOutAt ? Date.parse(standing.runsOutAt) : Number.MAX_VALUE;
  };
  return stop(a) - stop(b) || urgencyOf(b) - urgencyOf(a);
}
