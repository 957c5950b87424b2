// Copies a write out of the caller's objects, and applies the edits that `src/quota/edit` decides.

import { QuotaError } from "../input/error.js";
import {
  exact,
  type Fields,
  given,
  givenTree,
  isPlain,
  original,
  reading,
  reason,
  unexpected,
} from "../input/given.js";
import { engine } from "../plugin/shared.js";
import type { Scope, Settings } from "../types.js";
import { givenLineages, givenQuotas } from "./crossing.js";
import { LEVEL_NAMES, level, quotasOf, SCOPES, withLevels } from "./levels.js";
import type { Change, Write } from "./types.js";

type Edit = [scope: Scope, id: string, base: number | null, fields: [string, unknown][] | null];

/**
 * The document after a write. The old one is left as it is, and so is all that is not a quota.
 * This alone writes `since`: an edit keeps it, a reset or a new quota sets `now`, and a new key
 * quota takes the earliest one among the old document's key quotas in its lineage.
 */
export async function launchSettings(write: Write): Promise<Settings> {
  // The caller may change its own objects while the lookup is awaited.
  const [settings, old] = reading("bad-settings", "settings", () => {
    const quotas = quotasOf(write.settings).map(({ scope, id, leaf }) => {
      return { scope, id, leaf: isPlain(leaf) ? { ...leaf } : leaf };
    });
    return [withLevels(write.settings, {}), quotas] as const;
  });
  const steps = reading("bad-settings", "changes", () => stepsOf(write));
  const now = reading("bad-time", "now", () => given(write.now));
  const quotas = reading("bad-settings", "settings", () => givenQuotas(engine, old));
  const name: unknown = settings.launch?.account?.name;
  const ownAccount = typeof name === "string" ? exact(name) : undefined;
  const plan = (lineages?: unknown): Edit[] | null =>
    engine.run((core) => core.write(quotas, ownAccount, steps, now, lineages));
  const edits = plan() ?? (await planWithLineages(plan, write.keyLineages));

  const levels = new Map<Scope, Map<string, unknown>>();
  const levelOf = (scope: Scope) => levels.set(scope, levels.get(scope) ?? new Map()).get(scope);
  for (const { scope, id, leaf } of old) levelOf(scope)?.set(id, leaf);
  for (const [scope, id, base, fields] of edits ?? []) {
    if (fields) levelOf(scope)?.set(original(id), edited(old[base ?? -1]?.leaf, fields));
    else levelOf(scope)?.delete(original(id));
  }
  const written = [...levels].map(([scope, leaves]) => [scope, Object.fromEntries(leaves)]);
  return withLevels(settings, Object.fromEntries(written));
}

/** The `changes` that set one quota's fields, or remove it. */
export function changesOf(scope: Scope, id: string, change: Change | null): Write["changes"] {
  return { [LEVEL_NAMES[scope]]: { [id]: change } };
}

function edited(base: unknown, fields: [string, unknown][]): Fields {
  const leaf = isPlain(base) ? { ...base } : {};
  for (const [name, value] of fields) {
    if (value === null) delete leaf[name];
    else leaf[name] = typeof value === "string" ? original(value) : value;
  }
  return leaf;
}

function stepsOf({ changes, moves = [], resets = [], grants = [] }: Write): unknown[] {
  const levels = level(changes, "changes");
  const names: string[] = Object.values(LEVEL_NAMES);
  const stray = Object.keys(levels).find((name) => !names.includes(name));
  if (stray !== undefined) {
    throw unexpected("bad-settings", "a level of changes", stray, `one of ${names.join(", ")}`);
  }
  const changing = SCOPES.flatMap((scope) =>
    Object.entries(level(levels[LEVEL_NAMES[scope]], `changes.${LEVEL_NAMES[scope]}`)).map(
      ([id, leaf]) => ["change", scope, exact(id), givenTree(leaf)],
    ),
  );
  return [
    ...changing,
    ...listed("move", moves, "to"),
    ...listed("reset", resets),
    ...listed("grant", grants, "amount"),
  ];
}

function listed(operation: string, list: unknown, argument?: string): unknown[] {
  if (!Array.isArray(list)) throw unexpected("bad-settings", `${operation}s`, list, "an array");
  return Array.from(list, (step, index) => {
    const { scope, id } = step ?? {};
    if (SCOPES.includes(scope) && typeof id === "string") {
      if (operation === "move" && typeof step.to !== "string") {
        throw unexpected("bad-settings", `moves[${index}].to`, step.to, "the quota's new id");
      }
      const name = operation === "move" && step.force === true ? "force" : operation;
      return [name, scope, exact(id), argument ? given(step[argument]) : null];
    }
    const expected = `{ scope, id }, with one of ${SCOPES.join(", ")} as its scope`;
    throw unexpected("bad-settings", `${operation}s[${index}]`, step, expected);
  });
}

async function planWithLineages(
  plan: (lineages: unknown) => Edit[] | null,
  keyLineages: Write["keyLineages"],
): Promise<Edit[] | null> {
  const refusal = (problem: string, cause?: unknown) =>
    new QuotaError("proxy-key-refused", "keyLineages", problem, { cause });
  if (typeof keyLineages !== "function") {
    throw refusal("is missing, and a new key quota needs it to find the count that it takes over");
  }
  let lineages: unknown;
  try {
    lineages = givenLineages(engine, await keyLineages());
  } catch (cause) {
    throw refusal(`failed: ${reason(cause)}`, cause);
  }
  try {
    return plan(lineages);
  } catch (cause) {
    const isMalformed = cause instanceof QuotaError && cause.code === "bad-lineages";
    throw isMalformed ? refusal(`failed: ${cause.message}`, cause) : cause;
  }
}
