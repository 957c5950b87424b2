import type { Store } from "../stores/store.js";
import type { Entry, Input, Lineages, Moment, Settings, Subject, Supplier } from "../types.js";

export type { Supplier };

/** What a limit-check plug-in is given. */
export interface PluginInput extends Input {
  subject: Subject;
}

/** What only budgets need of an entry, and so another plug-in may leave out. */
type OfBudgets = "per" | "unit" | "windowStart" | "state" | "passed" | "extra";

/** An entry of any plug-in. `refresh` hands it on as it is. */
export interface PluginEntry extends Omit<Entry, OfBudgets>, Partial<Pick<Entry, OfBudgets>> {}

/** Limit-check interface 2, as any plug-in implements it. Its functions are synchronous. */
export interface LimitCheck {
  readonly interfaceVersion: number;
  mayLaunch(input: PluginInput): { code: string; message: string } | null;
  mustStop(input: PluginInput): { code: string; message: string } | null;
  report(input: Input & { subject?: Subject }): PluginEntry[];
}

interface CommonOptions {
  /** Every plug-in that the document may enable, by name. */
  plugins: Record<string, LimitCheck>;
  settings: Supplier<Settings>;
  /** Asked for whenever the document has a key quota. */
  lineages?: Supplier<Lineages> | undefined;
  /** Defaults to `Date.now`. */
  now?: Supplier<Moment> | undefined;
  /** Takes one sentence for an operator. Defaults to `console.warn`. */
  log?: ((message: string) => unknown) | undefined;
  /** How long each of the host's functions, and the store, may take. Defaults to 10,000. */
  timeoutMs?: number | undefined;
}

/** For a host that keeps the usage itself. */
export interface LimitsOptions extends CommonOptions {
  records: Supplier<Input["records"]>;
  store?: undefined;
}

/** For hosts that share their usage. */
export interface InStore extends CommonOptions {
  store: Store;
  records?: undefined;
  /** Keeps this organization's usage apart from others' in the store. Defaults to `default`. */
  name?: string | undefined;
  /** Called once for each threshold, quota and window, in one of the processes that have it. */
  onThreshold?: ((threshold: Threshold) => unknown) | undefined;
}

export type HostOptions = LimitsOptions | InStore;

export interface Threshold {
  /** Where the quota stands, without the open holds. */
  entry: Entry;
  /** One of its `warnAt`, or 100 when it is spent. */
  percent: number;
}

/** What a call used, as `usageOf` gives it. Other fields are not kept. */
export interface Usage {
  input: number;
  output: number;
  cacheWrite: number;
  cacheRead: number;
  /** In US dollars. */
  cost?: number | undefined;
}

/** The most that a call may use. */
export interface Estimate {
  tokens: number;
  /** In US dollars. A budget in dollars needs it. */
  cost?: number | undefined;
}

/** Room that is kept for one call. Only the first `settle` or `release` acts. */
export interface Hold {
  allowed: true;
  account: string | null;
  advisory: string | null;
  /** Replaces the estimate. It rejects only for bad `usage`, and the hold then stays open. */
  settle(usage: Usage): Promise<void>;
  /** For a call that was not billed. */
  release(): Promise<void>;
}

export type Reservation = Hold | ({ allowed: false } & Reason);

export interface Launch {
  /** `claude-code` runs on the document's `launch.account.name`, and `pi` on no account. */
  harness: string;
  /** Give a running launch the account that `mayLaunch` answered with. */
  account?: string | null | undefined;
  modelKeyId?: string | null | undefined;
}

/** Why a launch may not run. */
export interface Reason {
  /** `quota_exceeded`, `check_failed`, or another plug-in's own code. */
  code: string;
  message: string;
  /** With `check_failed`: the code of what was thrown. */
  cause?: string;
}

export type LaunchAnswer =
  | { allowed: true; account: string | null; advisory: string | null }
  | ({ allowed: false } & Reason);

export type StopAnswer = { stop: false } | ({ stop: true } & Reason);

export type Refresh =
  { status: "ok"; entries: Entry[] } | { status: "check failed"; cause: string; message: string };

export interface WatchOptions<Running extends Launch> {
  everyMs: number;
  running: Supplier<Iterable<Running>>;
  /** Called at each poll for each launch that must stop, until it leaves `running()`. */
  onStop: (launch: Running, answer: { stop: true } & Reason) => unknown;
}

export interface Watcher {
  /** Stops polling. A poll under way stops no more launches. */
  close(): void;
}

/** The host's limits. They fail closed, and no promise of theirs rejects. */
export interface Limits {
  mayLaunch(launch: Launch): Promise<LaunchAnswer>;
  mustStop(launch: Launch): Promise<StopAnswer>;
  /** Counts every quota, and logs each newly orphaned one. */
  refresh(): Promise<Refresh>;
  /** Refreshes on a timer and reports the launches that must stop. Polls never overlap. */
  watch<Running extends Launch>(options: WatchOptions<Running>): Watcher;
}

/** Limits on a store. Usage that it cannot take is kept, and every question fails until it has. */
export interface SharedLimits extends Limits {
  /** Holds room for a call, if it fits every quota and budget with all earlier holds counted. */
  reserve(launch: Launch, estimate: Estimate): Promise<Reservation>;
  /** Counts a call that had no hold. It rejects only for a bad `launch` or bad `usage`. */
  record(launch: Launch, usage: Usage): Promise<void>;
  /** After `store-lost`, lets every process go on with what is left. It rejects if the store fails. */
  acceptLoss(): Promise<void>;
}
