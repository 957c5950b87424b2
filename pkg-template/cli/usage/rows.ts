// Claude Code's usage by day, week, month, model or project.

import { millisOf } from "../../document/moment.js";
import * as plugin from "../../index.js";
import { QuotaError } from "../../input/error.js";
import type { IndexQuestion } from "../../transcripts/index/read.js";
import type { Moment } from "../../types.js";
import type { Amounts } from "../../usage/cost.js";
import { type Notice, noticesOf, throughIndex } from "../sources/claude-code.js";
import { localZone } from "../sources/defaults.js";

export type By = "day" | "week" | "month" | "model" | "project";

export interface UsageRow extends Amounts {
  /** A date, a week's Monday, a month as `2027-01`, a model, or a project's folder. */
  key: string;
  tokens: number;
  /** In US dollars. */
  cost: number;
  /** Some of the cost rests on another model's prices. */
  estimated: boolean;
}

export interface UsageQuestion extends Pick<IndexQuestion, "prices" | "mayBeEmpty" | "onProgress"> {
  /** The last so many days, today included. By default, all that is remembered. */
  days?: number | undefined;
  by?: By | undefined;
  timeZone?: string | undefined;
  /** Later usage is left out. */
  now?: Moment | undefined;
  claudeCode?: string | true | undefined;
}

const DAY = 86_400_000;
const MOST_DAYS = 3660;
const FLAGS: Record<string, string> = { timeZone: "--time-zone", days: "--days", now: "--now" };

/** Times come oldest first, and models and projects dearest first. */
export async function usageRows(
  question: UsageQuestion,
): Promise<{ rows: UsageRow[]; notices: Notice[] }> {
  const { by = "day", claudeCode, now = Date.now(), prices, mayBeEmpty, onProgress } = question;
  const { timeZone = localZone() } = question;
  const split = by === "model" || by === "project" ? by : undefined;
  // Asking first finds a bad option before a long read, and not after it.
  const asked = dayStarts(timeZone, now, question.days ?? 1);

  const keys = new Map<number, string>();
  const edges = (earliest = millisOf(now)) => {
    const age = Math.max(0, Math.ceil((millisOf(now) - earliest) / DAY));
    const all = () => dayStarts(timeZone, now, Math.min(age + 2, MOST_DAYS));
    const starts = question.days === undefined ? all() : asked;
    const byKey = Map.groupBy(starts, (start) => periodOf(plugin.wallClock(start, timeZone), by));
    for (const [key, [first]] of byKey) keys.set(millisOf(first as string), key);
    return [...keys.keys(), question.now === undefined ? Infinity : millisOf(now) + 1];
  };
  const directory = claudeCode === true ? undefined : claudeCode;
  const answer = await throughIndex({
    directory,
    prices,
    mayBeEmpty,
    onProgress,
    edges,
    by: split,
  });

  const sums = answer.sums.toSorted((a, b) => a.at - b.at);
  const byKey = Map.groupBy(sums, ({ at, key }) => (split ? key : (keys.get(at) as string)));
  const rows = Array.from(byKey, ([key, own]): UsageRow => {
    const total = (field: keyof Amounts | "cost") => own.reduce((n, sum) => n + sum[field], 0);
    const [input, output] = [total("input"), total("output")];
    const [cacheWrite, cacheRead] = [total("cacheWrite"), total("cacheRead")];
    const tokens = input + output + cacheWrite + cacheRead;
    const [cost, estimated] = [total("cost") / 1e9, own.some((sum) => sum.estimated.length > 0)];
    return { key, input, output, cacheWrite, cacheRead, tokens, cost, estimated };
  });
  if (split) rows.sort((a, b) => b.cost - a.cost || (a.key < b.key ? -1 : 1));
  return { rows, notices: noticesOf(answer) };
}

/** Days are the plug-in's, so they are the same as a budget's. */
function dayStarts(timeZone: string, now: Moment, days: number): string[] {
  const day = { limit: 0, since: new Date(0), reset: "00:00", timeZone };
  const settings = { launch: { limits: { tokens: { daily: { day } } } } };
  try {
    const histories = plugin.history({ settings, records: [], now, days });
    return histories.flatMap((history) => history.days.map(({ dayStart }) => dayStart));
  } catch (thrown) {
    if (!(thrown instanceof QuotaError)) throw thrown;
    const flag = FLAGS[thrown.path.split(".").at(-1) as string];
    throw new QuotaError(thrown.code, flag ?? thrown.path, thrown.problem);
  }
}

function periodOf(wallClock: string, by: By): string {
  const date = wallClock.slice(0, 10);
  if (by === "week") {
    const midnight = new Date(date);
    const monday = Number(midnight) - ((midnight.getUTCDay() + 6) % 7) * DAY;
    return new Date(monday).toISOString().slice(0, 10);
  }
  return by === "day" ? date : by === "month" ? date.slice(0, 7) : "";
}
