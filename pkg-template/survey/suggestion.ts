import type { Day } from "../types.js";

/** A limit is there for a runaway loop, and should not stop a busy day. */
const ROOM = 1.25;

/** A quarter above the highest count, rounded up to two digits, and to whole dollars or tokens. */
export function suggestedLimit(counts: readonly Day["count"][]): number {
  return roundedUp(ROOM * Math.max(0, ...counts.map(Number)), 1);
}

/** To two digits, and no finer than `least`. */
export function roundedUp(count: number, least: 1 | 0.01): number {
  const step = Math.max(10 ** (Math.floor(Math.log10(count)) - 1), least);
  return Number((Math.ceil(count / step) * step).toFixed(2));
}
