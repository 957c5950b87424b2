// Copies the quotas and lineages out of the caller's objects. Rust checks their values.

import { exact, type Fields, type Given, given, isPlain, unexpected } from "../input/given.js";
import type { Leaf, Scope } from "../types.js";
import type { Engine } from "./core.js";

/** A quota as the document has it. `leaf` is a copy of its fields, if it is an object. */
export interface Written {
  scope: Scope;
  id: string;
  value: unknown;
  leaf: Record<keyof Leaf, unknown> | undefined;
}

/** Each scope's level under `launch.limits.tokens`. */
export const LEVELS = { account: "daily", key: "keys" } as const;

export const SCOPES: readonly Scope[] = ["account", "key"];

const NOTHING: Fields = Object.freeze({});

export function level(value: unknown, path: string): Fields {
  if (value === undefined) return NOTHING;
  if (isPlain(value)) return value;
  throw unexpected("bad-settings", path, value, "a plain object");
}

/** Each scope's quotas by id. */
export function quotaLevels(settings: unknown): Record<Scope, Fields> {
  if (!isPlain(settings)) throw unexpected("bad-settings", "settings", settings, "a plain object");
  const launch = level(settings.launch, "launch");
  const limits = level(launch.limits, "launch.limits");
  const tokens = level(limits.tokens, "launch.limits.tokens");
  return {
    account: level(tokens.daily, "launch.limits.tokens.daily"),
    key: level(tokens.keys, "launch.limits.tokens.keys"),
  };
}

/** Every quota, accounts first. */
export function readQuotas(engine: Engine, settings: unknown): Written[] {
  const { account, key } = quotaLevels(settings);
  const accountIds = Object.keys(account);
  const keyIds = Object.keys(key);
  engine.run((core) => core.checkLength(core.List.Quotas, accountIds.length + keyIds.length));
  const quotas = accountIds.map((id) => readQuota("account", id, account[id]));
  for (const id of keyIds) quotas.push(readQuota("key", id, key[id]));
  return quotas;
}

export function readQuota(scope: Scope, id: string, value: unknown): Written {
  if (!isPlain(value)) return { scope, id, value, leaf: undefined };
  const { limit, since, reset, timeZone } = value;
  return { scope, id, value, leaf: { limit, since, reset, timeZone } };
}

/** A quota as `Written` in `src/quota.rs` reads it. */
export function givenQuota({ scope, id, value, leaf }: Written): object {
  const fields = leaf && {
    limit: given(leaf.limit),
    since: given(leaf.since),
    reset: given(leaf.reset),
    timeZone: given(leaf.timeZone),
  };
  return { scope, id: exact(id), leaf: fields ? { Ok: fields } : { Err: given(value) } };
}

export function readLineages(engine: Engine, lineages: unknown): unknown[][] {
  if (!Array.isArray(lineages)) {
    throw unexpected("bad-lineages", "lineages", lineages, "one array of key ids per agent");
  }
  const checkLength = (length: number) =>
    engine.run((core) => core.checkLength(core.List.Lineages, length));
  checkLength(lineages.length);
  const lists: unknown[][] = [];
  let ids = 0;
  for (const lineage of lineages) {
    if (!Array.isArray(lineage)) {
      throw unexpected("bad-lineages", `lineages[${lists.length}]`, lineage, "an array of key ids");
    }
    lists.push(lineage);
    ids += lineage.length;
  }
  checkLength(Math.min(ids, 2 ** 31));
  return lists.map((lineage) => [...lineage]);
}

export function givenLineages(lineages: unknown[][]): Given[][] {
  return lineages.map((lineage) => lineage.map(given));
}
