// An edit as it is being typed, and the document that it would give.

import { type Leaf, type Lineages, QuotaError, type Scope, type Settings } from "daily-quota";
import type { Write, Written } from "daily-quota/host";
import { changesOf, findQuota, launchSettings, parseLimit } from "daily-quota/host";

export type Action = "add" | "edit" | "move" | "reset" | "remove";
export type Field = "id" | "limit" | "reset" | "timeZone";

export interface Draft extends Record<Field, string> {
  action: Action;
  scope: Scope;
  /** The quota before the edit. `id` differs from its id in a move. */
  from: Written | undefined;
}

export interface Outcome {
  /** Present when there is no error. */
  settings?: Settings;
  errors: Partial<Record<Field | "whole", string>>;
}

/** The fields that each action lets one type in. */
export const FIELDS: Record<Action, Field[]> = {
  add: ["id", "limit", "reset", "timeZone"],
  edit: ["limit", "reset", "timeZone"],
  move: ["id"],
  reset: [],
  remove: [],
};

const VALID = { limit: 0, reset: "00:00", timeZone: "UTC" };

export function draftOf(action: Action, from?: Written): Draft {
  const { limit, reset, timeZone } = (from?.leaf ?? {}) as Partial<Leaf>;
  return {
    action,
    from,
    scope: from?.scope ?? "account",
    id: action === "move" ? "" : (from?.id ?? ""),
    limit: (limit ?? "").toLocaleString("en-US"),
    reset: String(reset ?? VALID.reset),
    timeZone: String(timeZone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone),
  };
}

export async function outcomeOf(
  typed: Draft,
  settings: Settings,
  lineages: Lineages | undefined,
): Promise<Outcome> {
  const isNamed = FIELDS[typed.action].includes("id");
  const draft = { ...typed, id: isNamed ? typed.id.trim() : typed.id };
  const errors: Outcome["errors"] = {};
  for (const field of FIELDS[draft.action]) {
    await checkAlone(draft, field).catch((error) => {
      errors[field] = explain(error);
    });
  }
  if (isNamed && findQuota(settings, draft.scope, draft.id)) {
    errors.id = "This one has a quota already.";
  } else if (isNamed && draft.scope === "key" && !lineages) {
    errors.id = "Open a lineages file first. A key quota needs it.";
  }
  if (Object.keys(errors).length > 0) return { errors };

  try {
    const write = { settings, now: Date.now(), keyLineages: () => lineages ?? [] };
    return { settings: await launchSettings({ ...write, ...writeOf(draft) }), errors };
  } catch (error) {
    return { errors: { whole: (error as Error).message } };
  }
}

/** A write stops at its first fault. Trying each field by itself finds them all. */
async function checkAlone(draft: Draft, field: Field): Promise<unknown> {
  const changes =
    field === "id"
      ? changesOf(draft.scope, draft.id, VALID)
      : { daily: { any: { ...VALID, [field]: typedValue(draft, field) } } };
  return launchSettings({ settings: {}, changes, now: 0, keyLineages: () => [] });
}

function typedValue(draft: Draft, field: Exclude<Field, "id">): string | number {
  return field === "limit" ? parseLimit(draft.limit) : draft[field].trim();
}

function writeOf(draft: Draft): Partial<Write> {
  const { action, scope, id, from } = draft;
  if (action === "reset") return { resets: [{ scope, id }] };
  if (action === "remove") return { changes: changesOf(scope, id, null) };
  if (action === "move" && from) return { moves: [{ scope, id: from.id, to: id }] };
  const fields = (["limit", "reset", "timeZone"] as const).map((at) => [at, typedValue(draft, at)]);
  return { changes: changesOf(scope, id, Object.fromEntries(fields)) };
}

function explain(error: unknown): string {
  const problem = error instanceof QuotaError ? error.problem : String(error);
  return `Expected ${problem.split(", expected ").at(-1)}.`;
}
