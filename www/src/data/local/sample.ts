// An invented organization. Its usage is made up to the present, so that every state shows.

import { history, Ledger, type Settings, type UsageRecord } from "daily-quota";

const HISTORY_DAYS = 30;
const DOLLARS_A_TOKEN = 0.8e-6;

const [OLD_KEY, NEW_KEY, FIRED_KEY] = ["0a1b2c3d4e5f", "5f4e3d2c1b0a", "c0ffee00c0de"];

const leaf = (limit: number, reset: string, timeZone: string) => {
  return { limit, since: "2020-01-01T00:00:00.000Z", reset, timeZone };
};

const daily = {
  research: leaf(40e6, "05:00", "America/Chicago"),
  "nightly-builds": leaf(12e6, "00:00", "Europe/Berlin"),
  support: leaf(25e6, "00:00", "Asia/Tokyo"),
};
const keys = {
  [OLD_KEY]: leaf(8e6, "05:00", "America/Chicago"),
  [FIRED_KEY]: leaf(5e6, "00:00", "UTC"),
};

const budgets = {
  "research-month": {
    account: "research",
    per: "month",
    unit: "usd",
    limit: 600,
    reset: "05:00",
    timeZone: "America/Chicago",
  },
  "all-week": { per: "week", unit: "usd", limit: 450, reset: "00:00", timeZone: "UTC" },
} as const;

export const settings: Settings = {
  plugins: { "limit-check": ["daily-quota"] },
  launch: { account: { name: "research" }, limits: { tokens: { daily, keys }, budgets } },
};

export const lineages = [[OLD_KEY, NEW_KEY]];

/** Each quota's owner, and the share of its limit that it uses on a usual day and today. */
const HABITS = [
  [{ account: "research" }, 0.72, 0.871],
  [{ account: "nightly-builds" }, 0.85, 1.043],
  [{ account: "support" }, 0.4, 0.312],
  [{ modelKeyId: NEW_KEY }, 0.62, 0.558],
  [{ modelKeyId: FIRED_KEY }, 0.3, 0],
] as const;

export function sampleLedger(now: number): Ledger {
  const limits = Object.values({ ...daily, ...keys }).map(({ limit }) => limit);
  const histories = history({ settings, lineages, records: [], now, days: HISTORY_DAYS });
  const records: UsageRecord[] = [{ known: false, at: new Date(now), account: "support", turn: 1 }];
  for (const [quota, [owner, usual, today]] of HABITS.entries()) {
    for (const [day, { dayStart, resetsAt }] of (histories[quota]?.days ?? []).entries()) {
      const swing = 1 + 0.3 * Math.sin(day * 0.9 + quota) + 0.2 * Math.sin(day * day + quota);
      const past = today === 0 && day > 17 ? 0 : usual * swing;
      const share = day === HISTORY_DAYS - 1 ? today : past;
      const [start, end] = [Date.parse(dayStart), Math.min(Date.parse(resetsAt), now)];
      for (let turn = 0; turn < 24; turn++) {
        const at = new Date(start + ((end - start) * turn) / 24);
        const cacheRead = Math.round((share * (limits[quota] ?? 0)) / 24);
        const cost = cacheRead * DOLLARS_A_TOKEN;
        records.push({ at, ...owner, input: 0, output: 0, cacheWrite: 0, cacheRead, cost });
      }
    }
  }
  const ledger = new Ledger();
  ledger.append(records);
  return ledger;
}
