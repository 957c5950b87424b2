// The checks on what a caller passes. Each throws `bad-call`.

import { describe, NAME_LENGTH, unexpected } from "../input/given.js";
import type { Rules } from "./rules.js";

export function checkUser(user: unknown): string {
  if (typeof user === "string" && user.length > 0 && user.length <= NAME_LENGTH) return user;
  throw unexpected("bad-call", "user", user, `a name of 1 to ${NAME_LENGTH} characters`);
}

export function checkTier(tier: unknown): string | undefined {
  if (tier === undefined || tier === null || typeof tier === "string") return tier ?? undefined;
  throw unexpected("bad-call", "tier", tier, "a tier's name, or none");
}

export function checkRows(rows: unknown): number {
  if (Number.isSafeInteger(rows) && (rows as number) >= 0) return rows as number;
  throw unexpected("bad-call", "rows", rows, "the whole number of records that it changes");
}

export function checkPositive(number: unknown, path: string): number {
  if (Number.isSafeInteger(number) && (number as number) > 0) return number as number;
  throw unexpected("bad-call", path, number, "a whole number, 1 or more");
}

/** Gives its position in the policy. */
export function checkCeiling({ ceilings }: Rules, ceiling: unknown): number {
  const position = ceilings.findIndex(({ name }) => name === ceiling);
  if (position >= 0) return position;
  const names = ceilings.map(({ name }) => describe(name));
  throw unexpected("bad-call", "ceiling", ceiling, `one of ${names.join(", ")}`);
}
