// Where things stand in the organization document. Rust checks what stands there.

import { type Fields, isPlain, unexpected } from "../input/given.js";
import type { Scope, Settings } from "../types.js";

/** A quota as the document has it. Its leaf may be anything. */
export interface Written {
  scope: Scope;
  id: string;
  leaf: unknown;
}

/** Each scope's quotas by id. */
export type Levels = Record<Scope, Fields>;

/** What the document, and a write's `changes`, call each scope's level. */
export const LEVEL_NAMES = { account: "daily", key: "keys", budget: "budgets" } as const;

export const SCOPES = Object.keys(LEVEL_NAMES) as readonly Scope[];

const NOTHING: Fields = Object.freeze({});

export function level(value: unknown, path: string): Fields {
  if (value === undefined) return NOTHING;
  if (isPlain(value)) return value;
  throw unexpected("bad-settings", path, value, "a plain object");
}

export function levelsOf(settings: unknown): Levels {
  if (!isPlain(settings)) throw unexpected("bad-settings", "settings", settings, "a plain object");
  const limits = level(level(settings.launch, "launch").limits, "launch.limits");
  const tokens = level(limits.tokens, "launch.limits.tokens");
  return {
    account: level(tokens.daily, "launch.limits.tokens.daily"),
    key: level(tokens.keys, "launch.limits.tokens.keys"),
    budget: level(limits.budgets, "launch.limits.budgets"),
  };
}

/** The document with these levels in place of its own. */
export function withLevels(settings: Settings, levels: Partial<Levels>): Settings {
  const { launch } = settings;
  const named = SCOPES.filter((scope) => levels[scope]).map((it) => [LEVEL_NAMES[it], levels[it]]);
  if (named.length === 0) return { ...settings };
  const { budgets, ...daily } = Object.fromEntries(named);
  const tokens = (levels.account || levels.key) && {
    tokens: { ...launch?.limits?.tokens, ...daily },
  };
  const limits = { ...launch?.limits, ...tokens, ...(budgets && { budgets }) };
  return { ...settings, launch: { ...launch, limits } };
}

export function quotasIn(levels: Levels): Written[] {
  return SCOPES.flatMap((scope) =>
    Object.entries(levels[scope]).map(([id, leaf]) => ({ scope, id, leaf })),
  );
}

/** Every quota of a document, in the order of a report. */
export const quotasOf = (settings: Settings): Written[] => quotasIn(levelsOf(settings));

/** The document with these quotas too, as they are. Only `launchSettings` checks a write. */
export function withQuotas(settings: Settings, quotas: readonly Written[]): Settings {
  const own = levelsOf(settings);
  const levels = Object.entries(Object.groupBy(quotas, ({ scope }) => scope)).map(
    ([scope, added]) => [
      scope,
      { ...own[scope as Scope], ...Object.fromEntries(added.map(({ id, leaf }) => [id, leaf])) },
    ],
  );
  return withLevels(settings, Object.fromEntries(levels));
}

/** A document with these quotas alone. */
export const documentOf = (quotas: readonly Written[]): Settings => withQuotas({}, quotas);

/** Whether any quota or budget is on an account, or on a model key. */
export function hasQuotaOn(owner: "account" | "key", levels: Levels): boolean {
  for (const _ in levels[owner]) return true;
  return Object.values(levels.budget).some((leaf) => isPlain(leaf) && leaf[owner] !== undefined);
}

/** Whether a question about these quotas must be given lineages. */
export const needsLineages = (levels: Levels): boolean => hasQuotaOn("key", levels);

/** Whether any of these quotas would miss a record that names no account and no key. */
export const needsOwners = (levels: Levels): boolean =>
  hasQuotaOn("account", levels) || hasQuotaOn("key", levels);
