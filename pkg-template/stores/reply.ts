// A reply that cannot be read is an error, and never a count of zero.

import { unexpected } from "../input/given.js";

/** A count or an instant, as a number, a bigint or digits. `what` names it in the error. */
export function storedInteger(value: unknown, what: string): number {
  const isDigits = typeof value === "string" && /^-?\d+$/.test(value);
  const number = isDigits || typeof value === "bigint" ? Number(value) : value;
  if (Number.isSafeInteger(number)) return number as number;
  throw unexpected("bad-store", what, value, "a whole number");
}

export function storedText(value: unknown, what: string): string {
  if (typeof value === "string") return value;
  throw unexpected("bad-store", what, value, "text");
}
