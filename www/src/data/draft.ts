// An edit as it is being typed, and the document that it would give.

import { type Lineages, QuotaError, type Scope, type Settings } from "daily-quota";
import { changesOf, findQuota, launchSettings, type Written } from "daily-quota/host";
import {
  amountOf,
  changeOf,
  DEFAULTS,
  type Field,
  fieldsOf,
  type Typed,
  typedOf,
} from "./fields.js";
import { type Documents, write } from "./write.js";

export type Action = "add" | "edit" | "move" | "reset" | "remove" | "grant";

export interface Draft extends Typed {
  action: Action;
  scope: Scope;
  /** The quota before the edit. `id` differs from its id in a move. */
  from: Written | undefined;
  /** The user has agreed to move a quota off the file's own account. */
  isForced: boolean;
}

export interface Outcome {
  /** Present when there is no error. */
  settings?: Settings;
  errors: Partial<Record<Field | "whole", string>>;
}

export function draftOf(action: Action, from?: Written): Draft {
  const id = action === "move" ? "" : (from?.id ?? "");
  const scope = from?.scope ?? "account";
  return { ...typedOf(from?.leaf), action, from, scope, id, isForced: false };
}

/** The id that the quota has after the edit. One that is already in the file stays as it is spelt. */
export const idOf = (draft: Draft): string =>
  fieldsOf(draft).includes("id") ? draft.id.trim() : draft.id;

export const leavesOwnAccount = ({ action, scope, from }: Draft, settings: Settings): boolean =>
  action === "move" && scope === "account" && from?.id === settings.launch?.account?.name;

export async function outcomeOf(draft: Draft, documents: Documents, now: number): Promise<Outcome> {
  const errors: Outcome["errors"] = {};
  for (const field of fieldsOf(draft)) {
    const error = await checkAlone(draft, field, documents).then(() => undefined, explain);
    if (error) errors[field] = error;
  }
  const isHeld = leavesOwnAccount(draft, documents.settings) && !draft.isForced;
  if (isHeld || Object.keys(errors).length > 0) return { errors };
  try {
    return { settings: await write({ draft, now }, documents), errors };
  } catch (error) {
    const { code, problem, message } = error as QuotaError;
    return { errors: code === "move-refused" ? { id: `This ${problem}.` } : { whole: message } };
  }
}

/** A write stops at its first fault. Trying each field by itself finds them all. */
async function checkAlone(draft: Draft, field: Field, documents: Documents): Promise<void> {
  const { scope, unit, per } = draft;
  const valid = { ...DEFAULTS, unit, per, limit: "0", timeZone: "UTC", amount: "1" };
  const typed = { ...draft, ...valid, id: "any", [field]: draft[field] };
  // A choice of owner is wrong only in its id.
  if (field === "owner") return;
  if (field === "ownerId") typed.owner = draft.owner;
  const named = field === "id" || scope !== "key" ? scope : "account";
  const id = typed.id.trim();
  await launchSettings({
    settings: {},
    changes: changesOf(named, id, changeOf(typed)),
    grants: field === "amount" ? [{ scope: "budget", id, amount: amountOf(typed) }] : [],
    now: 0,
    keyLineages: () => [],
  });
  if (field === "id" && findQuota(documents.settings, scope, id)) {
    throw new Error(scope === "budget" ? "This name is taken." : "This one has a quota already.");
  }
  const isKey = field === "id" ? scope === "key" : field === "ownerId" && draft.owner === "key";
  if (isKey) requireLineages(documents.lineages);
}

function requireLineages(lineages: Lineages | undefined): void {
  if (!lineages) throw new Error("A limit on a key needs a lineages file, and none is open.");
}

function explain(error: Error): string {
  if (!(error instanceof QuotaError)) return error.message;
  const [problem, expected] = error.problem.split(/, expected (?!.*, expected )/s);
  return expected ? `Expected ${expected}.` : `This ${problem}.`;
}
