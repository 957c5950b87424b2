/// <reference lib="esnext.disposable" preserve="true" />

/** RFC 3339 text with an offset, or a valid `Date`, in the years 0000 to 9999. */
export type Instant = string | Date;

/** An instant, or whole epoch milliseconds as `Date.now()` gives them. */
export type Moment = Instant | number;

/** A daily token quota on an account or on one agent's model keys, or else a budget. */
export type Scope = "account" | "key" | "budget";

export type Per = "hour" | "day" | "week" | "month";

export type Unit = "tokens" | "usd";

export type Weekday =
  "monday" | "tuesday" | "wednesday" | "thursday" | "friday" | "saturday" | "sunday";

/** A function of the host's own, sync or async. */
export type Supplier<T> = () => T | PromiseLike<T>;

/** One daily token quota in the organization document. */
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

/** The general form of a quota. With no `account` and no `key`, it covers every record and launch. */
export interface Budget extends Pick<Leaf, "reset" | "timeZone"> {
  account?: string;
  /** A key id. The budget follows its lineage. */
  key?: string;
  per: Per;
  /** When a week or a month starts: `monday` or 1 by default. A shorter month uses its last day. */
  on?: Weekday | number;
  unit: Unit;
  /** Whole tokens, or dollars with at most 6 decimals. */
  limit: number;
  /** Whole percentages from 1 to 99. The default is `[80]`. */
  warnAt?: readonly number[];
  /** Absent until a reset. */
  since?: Instant;
  /** Absent until a top-up. */
  grant?: { amount: number; until: Instant };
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
      /** Budgets by name. */
      budgets?: Record<string, Budget>;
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
  /** US dollars, read to the nearest billionth. Only a budget in `usd` needs it. */
  cost?: number | null | undefined;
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
  /** Required when the settings have a quota or budget on a key, and not read otherwise. */
  lineages?: Lineages | undefined;
  now: Moment;
  /** Leaves out later records, to preview the past. */
  until?: Moment | undefined;
  /** Adds `refusal` to each entry of a report, and `spent` to each day of a history. */
  detailed?: boolean | undefined;
  /** Fails a quota beside its account in another spelling, or with a `since` in the future. */
  strict?: boolean | undefined;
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
  /** In the quota's unit: a number, or a string of digits for tokens past `Number.MAX_SAFE_INTEGER`. */
  count: number | string;
  /** Distinct turns whose tokens are not known. If there are any, `count` is a floor. */
  unknownTurns: number;
  /** With `detailed`: whether the quota is by the day, and the day came to its limit as that is now. */
  spent?: boolean;
}

/** How near a count is to its limit. */
export type State = "fine" | "warning" | "spent";

/** Where one quota stands. `id` and the leaf's fields are as the settings spell them. */
export interface Entry extends Budget, Day {
  scope: Scope;
  id: string;
  /** Where the window that holds `now` starts. `resetsAt` is its end. */
  windowStart: string;
  /** This window's top-up, or 0. */
  extra: number;
  /** What is left of `limit + extra`, never below 0. */
  remaining: number;
  /** The highest of `warnAt` that the count is past. */
  passed: number | null;
  state: State;
  /** Whether the count is at or over `limit + extra`. */
  spent: boolean;
  /** A quota or budget on a key that is in no lineage. It limits no launch. */
  orphan: boolean;
  /** A sentence for a person when past a threshold and not yet spent. */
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

export interface UncoveredInput extends Pick<Input, "settings" | "lineages" | "until"> {
  from: Moment;
}

/** One account's usage that no quota or budget counts. */
export interface Uncovered {
  account: string | null;
  tokens: number | string;
  /** Whether the quota of a key that is used on several accounts may count some of it. */
  atMost: boolean;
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
  /** Drops the records stamped before `before`. A question that needs them throws `bad-records`. */
  prune(before: Moment): void;
  /** How far back a report on these settings reaches, and so the most that may be pruned. */
  keepFrom(input: Pick<Input, "settings" | "lineages" | "now">): string;
  /** Drops every record, and forgets any fault or prune, so that it can be filled again. */
  clear(): void;
  /** The usage from `from` on that nothing limits, the largest first. */
  uncovered(input: UncoveredInput): Uncovered[];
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
  /** Where each quota stands in the window that holds `now`: accounts, keys, then budgets. */
  readonly report: (input: ReportInput) => Entry[];
  /** Each quota's last `days` days, whatever its `since`. */
  readonly history: (input: HistoryInput) => History[];
  /** Every IANA name and link that a quota may use. */
  readonly timeZones: () => string[];
  /** What a zone's clock reads, as `YYYY-MM-DD HH:MM`, by the rules that quotas reset by. */
  readonly wallClock: (at: Moment, timeZone: string) => string;
  readonly Ledger: new () => Ledger;
}
