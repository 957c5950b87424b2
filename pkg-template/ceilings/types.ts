import type { Moment } from "../types.js";
import type { Store } from "./store.js";

/** One daily limit for each user. */
export interface Ceiling {
  /** Names its counter. A new name starts from zero. */
  name: string;
  limit: number;
  /** Every call, calls to a write tool, or the records that a write changes. */
  counts: "calls" | "writes" | "rows";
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
  /** How long an asynchronous store may take. Defaults to 2,000. */
  timeoutMs?: number | undefined;
}

export interface Call {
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
  /** Corrects the rows to the number really changed, once, on the day that was charged. */
  settle(changed: { rows: number }): Promise<void>;
}

/** Nothing was spent. */
export interface Exceeded {
  allowed: false;
  code: "quota_exceeded";
  message: string;
  /** The name of the broadest ceiling that refuses. */
  ceiling: string;
  /** What that ceiling has left. */
  remaining: number;
  resetsAt: string;
}

/** The call was malformed, or the store failed. In that case the call may have spent. */
export interface CheckFailed {
  allowed: false;
  code: "check_failed";
  /** Fit for the user: it says nothing of the store. */
  message: string;
  /** What was thrown, for the operator. */
  cause: unknown;
}

export type Charge = Allowed | Exceeded | CheckFailed;

export interface Usage {
  name: string;
  used: number;
  limit: number;
  resetsAt: string;
}

export interface Ceilings {
  /** Spends from every ceiling that covers the call, or from none. Never rejects. */
  charge(call: Call): Promise<Charge>;
  /** Where each ceiling stands today. Spends nothing. */
  usage(user: string): Promise<Usage[]>;
  /** The advisory as it stands now. Spends nothing. */
  advisory(user: string): Promise<string | null>;
  /** Clears a user's counts for today. */
  reset(user: string): Promise<void>;
  /** The tools that the policy names. */
  readonly tools: readonly string[];
  /** Whether a write with this tool must say its `rows`. */
  needsRows(tool: string): boolean;
}
