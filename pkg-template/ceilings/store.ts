/** Keeps counters, and knows no rule but that they must fit their limits. */
export interface Store {
  /** Called when a process first meets a day. It may drop the days that have expired by `now`. */
  open(day: CountersOf): Counters;
}

export interface CountersOf {
  policy: string;
  /** Every list of counts or amounts has one item for each of these. */
  ceilings: readonly { name: string; limit: number }[];
  /** Epoch milliseconds. `resetsAt` names the day. */
  start: number;
  resetsAt: number;
  now: number;
}

export interface Sum {
  isAdded: boolean;
  /** As they stand afterwards. */
  counts: number[];
}

/** One policy's counters for one day. Each method is atomic. */
export interface Counters {
  /** Adds all of the amounts or, if one that is not zero would pass its limit, none. */
  add(user: string, amounts: readonly number[]): Sum | PromiseLike<Sum>;
  /** Adds whatever the limits are, and stops at zero. A repeat of `id` changes nothing. */
  correct(user: string, amounts: readonly number[], id: string): unknown;
  clear(user: string): unknown;
}

/** How long a day's counts outlive it, for a process whose clock is behind and for a late settle. */
export const GRACE_MS = 6 * 3_600_000;

export function fits(of: CountersOf, counts: number[], amounts: readonly number[]): boolean {
  return of.ceilings.every(({ limit }, index) => {
    const amount = amounts[index] as number;
    return amount === 0 || amount <= limit - (counts[index] as number);
  });
}

export const corrected = (count: number, amount: number): number =>
  Math.min(Math.max(count + amount, 0), Number.MAX_SAFE_INTEGER);
