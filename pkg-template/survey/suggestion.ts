import type { Day } from "../types.js";

/** A limit is there for a runaway loop, and should not stop a busy day. */
const ROOM = 1.25;

/** A quarter above the highest count, rounded up to two digits, and to whole dollars or tokens. */
export function suggestedLimit(counts: readonly Day["count"][]): number {
  const wanted = ROOM * Math.max(0, ...counts.map(Number));
  const step = Math.max(10 ** (Math.floor(Math.log10(wanted)) - 1), 1);
  return Math.ceil(wanted / step) * step;
}
