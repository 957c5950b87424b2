import assert from "node:assert/strict";

export const NOW = "2026-06-10T18:00:00.000Z";
export const DAY_START = "2026-06-10T10:00:00.000Z";
export const [KEY_A, KEY_B, KEY_C] = ["a", "b", "c"].map((digit) => digit.repeat(12));

export const leaf = (fields) => ({
  limit: 100,
  since: "2026-01-01T00:00:00.000Z",
  reset: "05:00",
  timeZone: "America/Chicago",
  ...fields,
});

/** $20 a week for everyone. At `NOW`, the week began on 2026-06-08 at 10:00 UTC. */
export const budget = (fields) => ({
  per: "week",
  unit: "usd",
  limit: 20,
  reset: "05:00",
  timeZone: "America/Chicago",
  ...fields,
});

/** A document with these budgets, and any daily quotas. */
export function withBudgets(budgets, daily = {}, keys = undefined) {
  const settings = organization(daily, keys);
  settings.launch.limits.budgets = budgets;
  return settings;
}

export const organization = (daily, keys) => ({
  plugins: { "limit-check": ["daily-quota"] },
  launch: { account: { name: "lab" }, limits: { tokens: { daily, ...(keys && { keys }) } } },
});

export const used = (input, fields) => ({
  at: NOW,
  account: "lab",
  input,
  output: 0,
  cacheWrite: 0,
  cacheRead: 0,
  ...fields,
});

export const unknown = (turn, fields) => ({
  known: false,
  at: NOW,
  account: "lab",
  turn,
  ...fields,
});

/** A question about the account "lab", which has a quota of 100. */
export const question = (fields) => ({
  settings: organization({ lab: leaf() }),
  subject: { account: "lab" },
  records: [],
  now: NOW,
  ...fields,
});

/** What a call gives, as `{ answer }` or `{ error: code }`. */
export function outcome(call) {
  try {
    return { answer: call() };
  } catch (error) {
    assert.ok(error.message.startsWith(`${error.code}: `), error);
    return { error: error.code };
  }
}
