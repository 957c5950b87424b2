// Copies a write out of the caller's objects and applies the edits that `src/since.rs` decides.

import { QuotaError } from "../input/error.js";
import { exact, type Fields, given, isPlain, reading, reason, unexpected } from "../input/given.js";
import {
  givenLineages,
  givenQuota,
  LEVELS,
  level,
  quotaLevels,
  readLineages,
  readQuota,
  readQuotas,
  SCOPES,
  type Written,
} from "../plugin/document.js";
import { engine } from "../plugin/shared.js";
import type { Scope, Settings } from "../types.js";
import type { Write } from "./types.js";

type Edit = [old: number | null, change: number | null, since: number | null];

const FIELDS = ["limit", "since", "reset", "timeZone"];

/**
 * The document after a write. The old one is left as it is, and so is all that is not a quota.
 * This alone writes `since`: an edit keeps it, a reset or a new quota sets `now`, and a new key
 * quota takes the earliest one among the old document's key quotas in its lineage.
 */
export async function launchSettings(write: Write): Promise<Settings> {
  const document = reading("bad-settings", "settings", () => copyDocument(write.settings));
  const { old, changes, request } = reading("bad-settings", "changes", () => {
    const [old, changes] = [readQuotas(engine, document), readChanges(write.changes)];
    const request = {
      old: old.map(givenQuota),
      changes: changes.map(givenQuota),
      resets: readResets(write.resets),
      now: given(write.now),
    };
    return { old, changes, request };
  });
  const plan = (lineages?: unknown): Edit[] | null =>
    engine.run((core) => core.planWrite(request, lineages));
  const edits = plan() ?? (await planWithLineages(plan, write.keyLineages));

  const levels = { account: new Map<string, unknown>(), key: new Map<string, unknown>() };
  for (const { scope, id, value } of old) levels[scope].set(id, value);
  const touched = new Set<Scope>();
  for (const [oldIndex, changeIndex, since] of edits ?? []) {
    const [before, change] = [old[oldIndex ?? -1], changes[changeIndex ?? -1]];
    const { scope, id } = (before ?? change) as Written;
    touched.add(scope);
    if (change?.value === null) levels[scope].delete(id);
    else levels[scope].set(id, editedLeaf(before, change, since));
  }
  const edited = [...touched].map((scope) => [LEVELS[scope], Object.fromEntries(levels[scope])]);
  return edited.length > 0 ? withTokens(document, Object.fromEntries(edited)) : document;
}

function editedLeaf(
  before: Written | undefined,
  change: Written | undefined,
  since: number | null,
) {
  const fields = { ...change?.leaf, since: since === null ? undefined : new Date(since).toJSON() };
  const set = Object.entries(fields).filter(([, value]) => value !== undefined);
  return { ...(before?.leaf && (before.value as Fields)), ...Object.fromEntries(set) };
}

/** The caller may change its own document while the lookup is awaited. */
function copyDocument(settings: Settings): Settings {
  const levels = quotaLevels(settings);
  const present = SCOPES.filter((scope) => settings.launch?.limits?.tokens?.[LEVELS[scope]]);
  const copies = present.map((scope) => {
    const leaves = Object.entries(levels[scope]);
    const copied = leaves.map(([id, leaf]) => [id, isPlain(leaf) ? { ...leaf } : leaf]);
    return [LEVELS[scope], Object.fromEntries(copied)];
  });
  return copies.length > 0 ? withTokens(settings, Object.fromEntries(copies)) : { ...settings };
}

function withTokens(settings: Settings, levels: Fields): Settings {
  const { launch } = settings;
  const tokens = { ...launch?.limits?.tokens, ...levels };
  return { ...settings, launch: { ...launch, limits: { ...launch?.limits, tokens } } };
}

function readChanges(value: unknown): Written[] {
  const changes = level(value, "changes");
  const stray = Object.keys(changes).find((name) => name !== "daily" && name !== "keys");
  if (stray !== undefined) {
    throw unexpected("bad-settings", "a level of changes", stray, '"daily" or "keys"');
  }
  return SCOPES.flatMap((scope) => {
    const path = `changes.${LEVELS[scope]}`;
    return Object.entries(level(changes[LEVELS[scope]], path)).map(([id, leaf]) => {
      // A misspelt field would leave the quota as it was, and seem to have changed it.
      const stray = Object.keys(isPlain(leaf) ? leaf : {}).find((name) => !FIELDS.includes(name));
      if (stray === undefined) return readQuota(scope, id, leaf);
      const place = `a field of ${path}[${JSON.stringify(id)}]`;
      throw unexpected("bad-leaf", place, stray, "limit, reset or timeZone");
    });
  });
}

function readResets(resets: unknown = []): [Scope, string][] {
  if (!Array.isArray(resets)) throw unexpected("bad-settings", "resets", resets, "an array");
  return Array.from(resets, (reset, index) => {
    const { scope, id } = reset ?? {};
    if (SCOPES.includes(scope) && typeof id === "string") return [scope, exact(id)];
    throw unexpected("bad-settings", `resets[${index}]`, reset, '{ scope: "account" | "key", id }');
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
    lineages = givenLineages(readLineages(engine, await keyLineages()));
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
