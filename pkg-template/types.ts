/// <reference lib="esnext.disposable" preserve="true" />

/** RFC 3339 text with an offset, or a valid `Date`, in the years 0000 to 9999. */
export type Instant = string | Date;

/** An instant, or whole epoch milliseconds as `Date.now()` gives them. */
export type Moment = Instant | number;

/** What a quota is set on: an account, or one agent's model keys. */
export type Scope = "account" | "key";

/** A function of the host's own, sync or async. */
export type Supplier<T> = () => T | PromiseLike<T>;

/** One quota in the organization document. */
export interface Leaf {
  /** Tokens a day: a whole number from 0 to 2^53 − 1. */
  limit: number;
  /** Earlier records do not count. */
  since: Instant;
  /** When the day starts on the zone's wall clock, as `HH:MM`. */
  reset: string;
  /** An IANA name such as `America/Chicago`, or an offset such as `+05:30`. */
  timeZone: string;
}

/** The organization document. It may hold anything else besides. */
export interface Settings {
  plugins?: { "limit-check"?: readonly string[]; [kind: string]: unknown };
  launch?: {
    account?: { name?: string; [field: string]: unknown };
    limits?: {
      tokens?: {
        /** Quotas by account name. */
        daily?: Record<string, Leaf>;
        /** Quotas by key id: 12 hex digits, in either letter case. */
        keys?: Record<string, Leaf>;
        [field: string]: unknown;
      };
      [field: string]: unknown;
    };
    [field: string]: unknown;
  };
  [field: string]: unknown;
}

/** The launch that a question is about. */
export interface Subject {
  /** Null for a launch that runs on no account. */
  account: string | null;
  modelKeyId?: string | null | undefined;
}

interface RecordBase {
  at: Instant;
  account?: string | null | undefined;
  modelKeyId?: string | null | undefined;
}

/** A turn whose tokens are known. Each amount is a whole number from 0 to 2^53 − 1. */
export interface KnownRecord extends RecordBase {
  known?: true;
  input: number;
  output: number;
  cacheWrite: number;
  cacheRead: number;
}

/** A turn whose tokens are not known. Records with the same `launch` and `turn` are one turn. */
export interface UnknownRecord extends RecordBase {
  known: false;
  turn: string | number;
  launch?: string | null | undefined;
}

export type UsageRecord = KnownRecord | UnknownRecord;

/** One array of key ids per agent. No id may be in two of them. */
export type Lineages = readonly (readonly string[])[];

/** What every question takes. */
export interface Input {
  settings: Settings;
  /** Every record is checked, whether or not it counts. */
  records: readonly UsageRecord[] | Ledger;
  /** Required when the settings have a key quota, and not read otherwise. */
  lineages?: Lineages | undefined;
  now: Moment;
  /** Leaves out later records, to preview the past. */
  until?: Moment | undefined;
  /** Adds `refusal` to each entry of a report, and `spent` to each day of a history. */
  detailed?: boolean | undefined;
}

export interface LaunchInput extends Input {
  subject: Subject;
}

export interface ReportInput extends Input {
  /** Narrows the report to the quotas that apply to this launch. */
  subject?: Subject | undefined;
}

export interface HistoryInput extends Input {
  /** How many days, ending with the one that holds `now`: from 1 to 3,660. */
  days: number;
}

/** What one day holds. */
export interface Day {
  /** The day's first instant, in `toISOString` form. */
  dayStart: string;
  /** The next day's first instant. */
  resetsAt: string;
  /** Tokens: a number, or a string of digits past `Number.MAX_SAFE_INTEGER`. */
  count: number | string;
  /** Distinct turns whose tokens are not known. If there are any, `count` is a floor. */
  unknownTurns: number;
  /** With `detailed`: whether the day came to the limit as that is now. */
  spent?: boolean;
}

/** How near a count is to its limit. */
export type State = "fine" | "warning" | "spent";

/** Where one quota stands today. `id` and the leaf's fields are as the settings spell them. */
export interface Entry extends Leaf, Day {
  scope: Scope;
  id: string;
  /** Tokens left, never below 0. */
  remaining: number;
  state: State;
  /** Whether the count is at or over the limit. */
  spent: boolean;
  /** A key quota whose id is in no lineage. It limits no launch. */
  orphan: boolean;
  /** A sentence for a person when past 80% and not yet spent. */
  advisory: string | null;
  /** With `detailed`: what a refused launch is told, now if it is spent and else once it is. */
  refusal?: string;
}

/** The spent quota that stops a launch. */
export interface Refusal extends Entry {
  code: "quota_exceeded";
  /** A sentence for a person: the quota, its reset, and what still works. */
  message: string;
}

/** One quota's days, oldest first. */
export interface History {
  scope: Scope;
  id: string;
  days: Day[];
}

/**
 * Records that are checked once and kept inside the module. A ledger stands wherever `records`
 * does, with the same answers, and a question costs about the same whatever its size.
 */
export interface Ledger {
  /** How many records it holds. */
  readonly size: number;
  /**
   * Takes all of the records, in any time order, or throws and takes none. After a throw, every
   * question throws the same error until `clearFault`, since the count would be low.
   */
  append(records: readonly UsageRecord[]): void;
  /** Says that the records of a failed `append` have been mended, or are not needed. */
  clearFault(): void;
  /**
   * Drops the records stamped before `before`. A question that reaches back past it then throws
   * `bad-records`. Keeping 48 hours is always enough for today's count.
   */
  prune(before: Moment): void;
  /** Frees the records. Any later use throws `bad-records`. */
  dispose(): void;
  [Symbol.dispose](): void;
}

/** Limit-check interface 2. Each function is pure, and throws a `QuotaError` on bad input. */
export interface Plugin {
  readonly name: "daily-quota";
  readonly kind: "limit-check";
  readonly interfaceVersion: 2;
  /** The release of the IANA zone rules that is built in, such as `2026f`. */
  readonly tzdbVersion: string;
  /** The first spent quota that applies to a launch about to start, or null to allow it. */
  readonly mayLaunch: (input: LaunchInput) => Refusal | null;
  /** The first spent quota that applies to a running launch, or null to let it go on. */
  readonly mustStop: (input: LaunchInput) => Refusal | null;
  /** Where each quota stands in the day that holds `now`: accounts first, then keys. */
  readonly report: (input: ReportInput) => Entry[];
  /** Each quota's last `days` days, whatever its `since`. */
  readonly history: (input: HistoryInput) => History[];
  /** Every IANA name and link that a quota may use. */
  readonly timeZones: () => string[];
  /** What a zone's clock reads, as `YYYY-MM-DD HH:MM`, by the rules that quotas reset by. */
  readonly wallClock: (at: Moment, timeZone: string) => string;
  readonly Ledger: new () => Ledger;
}
