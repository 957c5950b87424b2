import type { Entry, Input, Lineages, Moment, Settings, Subject, Supplier } from "../types.js";

export type { Supplier };

/** What a limit-check plug-in is given. */
export interface PluginInput extends Input {
  subject: Subject;
}

/** Limit-check interface 2, as any plug-in implements it. Its functions are synchronous. */
export interface LimitCheck {
  readonly interfaceVersion: number;
  mayLaunch(input: PluginInput): { code: string; message: string } | null;
  mustStop(input: PluginInput): { code: string; message: string } | null;
  report(input: Input & { subject?: Subject }): Entry[];
}

export interface LimitsOptions {
  /** Every plug-in that the document may enable, by name. */
  plugins: Record<string, LimitCheck>;
  settings: Supplier<Settings>;
  records: Supplier<Input["records"]>;
  /** Asked for whenever the document has a key quota. */
  lineages?: Supplier<Lineages> | undefined;
  /** Defaults to `Date.now`. */
  now?: Supplier<Moment> | undefined;
  /** Takes one sentence for an operator. Defaults to `console.warn`. */
  log?: ((message: string) => unknown) | undefined;
  /** How long each of the host's functions may take. Defaults to 10,000. */
  timeoutMs?: number | undefined;
}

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
