// An edit as it is being typed, and the document that it would give.

import { type Lineages, QuotaError, type Scope, type Settings } from "daily-quota";
import { type Change, launchSettings, parseLimit, type Write } from "daily-quota/host";
import { findQuota, LEVELS, type Quota } from "./quotas.js";

export type Action = "add" | "edit" | "move" | "reset" | "remove";
export type Field = "id" | "limit" | "reset" | "timeZone";

export interface Draft extends Record<Field, string> {
  action: Action;
  scope: Scope;
  /** The quota before the edit. `id` differs from its id in a move. */
  from: Quota | undefined;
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

export function draftOf(action: Action, from?: Quota): Draft {
  const { limit, reset, timeZone } = from?.leaf ?? {};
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
    const after = await launchSettings({ ...write, ...writeOf(draft) });
    // Fields of the operator's own, such as a note, move with the quota.
    const moved = draft.action === "move" && findQuota(after, draft.scope, draft.id)?.leaf;
    if (moved) Object.assign(moved, { ...draft.from?.leaf, ...moved });
    return { settings: after, errors };
  } catch (error) {
    return { errors: { whole: (error as Error).message } };
  }
}

/** A write stops at its first fault. Trying each field by itself finds them all. */
async function checkAlone(draft: Draft, field: Field): Promise<unknown> {
  const changes =
    field === "id"
      ? { [LEVELS[draft.scope]]: { [draft.id]: VALID } }
      : { daily: { any: { ...VALID, [field]: typedValue(draft, field) } } };
  return launchSettings({ settings: {}, changes, now: 0, keyLineages: () => [] });
}

function typedValue(draft: Draft, field: Exclude<Field, "id">): string | number {
  return field === "limit" ? parseLimit(draft.limit) : draft[field].trim();
}

function writeOf(draft: Draft): Pick<Write, "changes" | "resets"> {
  const { action, scope, id, from } = draft;
  const changing = (leaves: Record<string, Change | null>) => ({
    changes: { [LEVELS[scope]]: leaves },
  });
  if (action === "reset") return { resets: [{ scope, id }] };
  if (action === "remove") return changing({ [id]: null });
  const fields = (["limit", "reset", "timeZone"] as const).map((at) => [at, typedValue(draft, at)]);
  const removal = action === "move" && from && { [from.id]: null };
  return changing({ ...removal, [id]: Object.fromEntries(fields) });
}

function explain(error: unknown): string {
  const problem = error instanceof QuotaError ? error.problem : String(error);
  return `Expected ${problem.split(", expected ").at(-1)}.`;
}
