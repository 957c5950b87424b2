import type { Store } from "../stores/store.js";
import type { Moment } from "../types.js";

/** One limit for each user. */
export interface Ceiling {
  /** Names its counter. A new name, or a new `per`, starts from zero. */
  name: string;
  limit: number;
  /** Every call, calls to a write tool, or the records that a write changes. */
  counts: "calls" | "writes" | "rows";
  /** How often its count starts again. Defaults to `day`. */
  per?: "hour" | "day" | "week" | "month" | undefined;
  /** For a week, `monday` (the default) to `sunday`. For a month, 1 (the default) to 31. */
  on?: string | number | undefined;
  /** The limit for each tier that does not have `limit`. */
  tiers?: Readonly<Record<string, number>> | undefined;
  /** Without this, it covers every tool. */
  tools?: readonly string[] | undefined;
  /** Completes "today's limit for …". */
  about?: string | undefined;
  /** Follows the limit, as in "100 writes". */
  unit?: string | undefined;
  /** Ends a refusal, unless another spent ceiling could make it false. */
  stillWorks?: string | undefined;
}

export interface Policy {
  /** Keeps its counters apart from other policies' in a shared store. */
  name: string;
  /** When the day starts on the zone's wall clock, as `HH:MM`. */
  reset: string;
  /** An IANA name such as `America/Los_Angeles`, or an offset. */
  timeZone: string;
  /** What sentences call the zone, such as `Pacific`. */
  zoneLabel?: string | undefined;
  ceilings: readonly Ceiling[];
}

export interface CeilingsOptions {
  policy: Policy;
  store: Store;
  /** Defaults to `Date.now`. */
  now?: (() => Moment) | undefined;
  /** How long to wait for Redis, or for a lock on SQLite. Defaults to 2,000. */
  timeoutMs?: number | undefined;
}

export interface TierOption {
  /** The user's tier. One that a ceiling does not name has its `limit`. */
  tier?: string | null | undefined;
}

export interface Call extends TierOption {
  user: string;
  tool: string;
  write: boolean;
  /** How many records a write will change. Required under a rows ceiling. */
  rows?: number | undefined;
}

export interface Allowed {
  allowed: true;
  /** A sentence for each of the user's ceilings that is past 80%, then the reset. */
  advisory: string | null;
  /**
   * Corrects the rows to the number really changed or, with `write: false`, the write to a read.
   * Of this and `release`, only the first acts, and only if the user has not been reset since.
   */
  settle(changed: { rows: number; write?: true } | { write: false }): Promise<void>;
  /** Gives back all that was spent, for a call that was not run after all. */
  release(): Promise<void>;
}

/** Nothing was spent. */
export interface Exceeded {
  allowed: false;
  code: "quota_exceeded";
  message: string;
  /** The name of the ceiling that refuses for longest, and of those the broadest. */
  ceiling: string;
  /** What that ceiling has left. */
  remaining: number;
  /** When it has room for this call. */
  resetsAt: string;
}

/** The call was malformed, or the store failed. The call ends up having spent nothing. */
export interface CheckFailed {
  allowed: false;
  code: "check_failed";
  /** Fit for the user: it says nothing of the store. */
  message: string;
  /** What was thrown, for the operator. */
  cause: unknown;
}

export type Charge = Allowed | Exceeded | CheckFailed;

/** One user under one ceiling. */
export interface Allowance {
  name: string;
  used: number;
  /** That of the user's tier, with `extra`. */
  limit: number;
  /** What has been granted, if anything. */
  extra?: number;
  /** When more will be left than now. */
  resetsAt: string;
}

export interface TopUser {
  user: string;
  used: number;
}

export interface Ceilings {
  /** Spends from every ceiling that covers the call, or from none. Never rejects. */
  charge(call: Call): Promise<Charge>;
  /** Where each ceiling stands. Spends nothing. */
  usage(user: string, options?: TierOption): Promise<Allowance[]>;
  /** The advisory as it stands now. Spends nothing. */
  advisory(user: string, options?: TierOption): Promise<string | null>;
  /** Clears a user's counts and grants under every ceiling. */
  reset(user: string): Promise<void>;
  /** Raises one user's limit until that ceiling's reset. Grants add up. */
  grant(user: string, grant: { ceiling: string; amount: number }): Promise<void>;
  /** The `count` users, 10 by default, who have used most of a ceiling. The most used is first. */
  top(query: { ceiling: string; count?: number | undefined }): Promise<TopUser[]>;
  /** The tools that the policy names. */
  readonly tools: readonly string[];
  /** Those of them that it names in a ceiling on writes or rows. */
  readonly writeTools: readonly string[];
  /** Whether a write with this tool must say its `rows`. */
  needsRows(tool: string): boolean;
}
