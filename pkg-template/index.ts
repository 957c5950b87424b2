import { createPlugin } from "./plugin/plugin.js";
import { engine, ledgers } from "./plugin/shared.js";
import type * as types from "./types.js";

const plugin: types.Plugin = createPlugin(engine, ledgers);

export const { name, kind, interfaceVersion } = plugin;

/** The release of the IANA zone rules that is built in, such as `2026f`. */
export const tzdbVersion: string = plugin.tzdbVersion;

/** The first spent quota that applies to a launch about to start, or null to allow it. */
export const mayLaunch: (input: types.LaunchInput) => types.Refusal | null = plugin.mayLaunch;

/** The first spent quota that applies to a running launch, or null to let it go on. */
export const mustStop: (input: types.LaunchInput) => types.Refusal | null = plugin.mustStop;

/** Where each quota stands in the window that holds `now`: accounts, keys, then budgets. */
export const report: (input: types.ReportInput) => types.Entry[] = plugin.report;

/** Each quota's last `days` days, oldest first, whatever its `since`. */
export const history: (input: types.HistoryInput) => types.History[] = plugin.history;

/** Every IANA name and link that a quota may use. */
export const timeZones: () => string[] = plugin.timeZones;

/** What a zone's clock reads, as `YYYY-MM-DD HH:MM`, by the rules that quotas reset by. */
export const wallClock: (at: types.Moment, timeZone: string) => string = plugin.wallClock;

/** Records that are checked once, for a host that asks many questions. */
export const Ledger: new () => Ledger = plugin.Ledger;
export type Ledger = types.Ledger;

export { type ErrorCode, QuotaError } from "./input/error.js";
export type * from "./types.js";
