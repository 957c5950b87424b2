// What each store does for ceilings. A counter knows the window that it was charged in, and a
// ceiling's count is the sum of those of its name and `per` whose window holds now. So a change
// of schedule frees nothing.

import type { TopUser } from "./types.js";

type Awaitable<T> = T | Promise<T>;

/** One ceiling's current window, in epoch milliseconds. */
export interface Span {
  name: string;
  per: string;
  start: number;
  resetsAt: number;
}

/** A policy, for as long as none of its ceilings resets. */
export interface Frame {
  policy: string;
  /** Every list of counts, amounts or limits has one item for each of these. */
  spans: Span[];
  /** When this process entered it. */
  now: number;
  timeoutMs: number;
}

export interface Tier {
  /** Its position among the policy's tiers, or -1 for any other. */
  position: number;
  limits: number[];
  /** The largest counts that need no advisory. */
  quietUpTo: number[];
}

/** A user's counts, as they stand afterwards. */
export interface Counted {
  isAdded: boolean;
  counts: number[];
  /** `ceiling, resetsAt, used, extra` for each grant, and each counter of another schedule. */
  portions: readonly number[];
  /** The store's own way to tell later whether the user has been reset since. */
  era: unknown;
}

/** Each method is atomic. If `charge` or `grant` fails, it ends up having added nothing. */
export interface Counters {
  /** Adds all of the amounts if they fit, and otherwise none. */
  charge(user: string, amounts: number[], tier: Tier, now: number): Awaitable<Counted>;
  read(user: string, tier: Tier, now: number): Awaitable<Counted>;
  /** Adds to what was charged at `now`, down to zero, unless the user has been reset since. */
  correct(user: string, changes: number[], era: unknown, now: number): Awaitable<unknown>;
  grant(user: string, ceiling: number, amount: number, now: number): Awaitable<unknown>;
  reset(user: string, now: number): Awaitable<unknown>;
  /** At least the `count` users who have used most, in any order. */
  top(ceiling: number, count: number, now: number): Awaitable<TopUser[]>;
}

/** The amount for a ceiling that does not cover the call. */
export const UNCOVERED = -1;

const HOUR_MS = 3_600_000;

/** How long counts outlive their window, for a clock that is behind and for a late settle. */
export const GRACE_MS = 6 * HOUR_MS;

/** Layout 1 stored when a day ends, and not when it starts. */
export const LONGEST_DAY_MS = 25 * HOUR_MS;

/**
 * A clock alone may be wrong. So it ends a window only once it is this far past it, and that many
 * later windows have since been charged in.
 */
export const SURELY_OVER = {
  afterMs: 48 * HOUR_MS,
  laterWindows: (per: string): number => (per === "hour" ? 48 : 7),
};

/** Most users have none, so they share this. */
export const NO_PORTIONS: readonly number[] = [];

export function nothingCounted(spans: Span[]): Counted {
  const counts: number[] = new Array(spans.length);
  for (let at = 0; at < counts.length; at++) counts[at] = 0;
  return { isAdded: false, counts, portions: NO_PORTIONS, era: 0 };
}

/** Counts a counter towards the ceiling at position `at`, whose own window is `span`. */
export function include(
  counted: Counted,
  at: number,
  span: Span,
  resetsAt: number,
  used: number,
  extra: number,
): void {
  counted.counts[at] = corrected(counted.counts[at] as number, used);
  if (extra > 0 || (used > 0 && resetsAt !== span.resetsAt)) {
    counted.portions = [...counted.portions, at, resetsAt, used, extra];
  }
}

/** Adds the amounts to `counted` if each has room. Even an amount of 0 needs room for one. */
export function addIfFits(counted: Counted, amounts: number[], { limits }: Tier): boolean {
  const { counts, portions } = counted;
  for (let at = 0; at < amounts.length; at++) {
    if (amounts[at] === UNCOVERED) continue;
    let limit = limits[at] as number;
    for (let next = 0; next < portions.length; next += 4) {
      if (portions[next] === at) limit = corrected(limit, portions[next + 3] as number);
    }
    if (((amounts[at] as number) || 1) > limit - (counts[at] as number)) return false;
  }
  for (let at = 0; at < amounts.length; at++) {
    if (amounts[at] !== UNCOVERED) counts[at] = (counts[at] as number) + (amounts[at] as number);
  }
  counted.isAdded = true;
  return true;
}

export function isQuiet({ counts }: Counted, { quietUpTo }: Tier): boolean {
  return counts.every((count, at) => count <= (quietUpTo[at] as number));
}

export const corrected = (count: number, change: number): number =>
  Math.min(Math.max(count + change, 0), Number.MAX_SAFE_INTEGER);

/** The name that `exact` was given. */
export const unescaped = (name: string): string =>
  name.replace(/\uffff([\da-f]{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
