import assert from "node:assert/strict";
import { test } from "node:test";
import { report } from "daily-quota";
import { launchSettings } from "daily-quota/host";
import { budget, KEY_A, leaf, NOW, withBudgets } from "../support/fixtures.js";
import { host } from "../support/host.js";

const MONDAY = "2026-06-15T10:00:00.000Z";
const B = { scope: "budget", id: "b" };
const topped = { since: "2026-06-09T00:00:00.000Z", grant: { amount: 5, until: MONDAY } };

async function write(before, rest) {
  const settings = withBudgets(before ? { b: budget(before) } : {}, { lab: leaf() });
  return (await launchSettings({ settings, now: NOW, ...rest })).launch.limits.budgets;
}
const change = async (before, b) => (await write(before, { changes: { budgets: { b } } })).b;
const granting = (...amounts) => ({ grants: amounts.map((amount) => ({ ...B, amount })) });

test("a new budget has no since, and needs no lineages even on a key", async () => {
  assert.deepEqual(await change(undefined, budget({ key: KEY_A })), budget({ key: KEY_A }));
  const { launch } = await launchSettings({
    settings: {},
    changes: { budgets: { b: budget() } },
    now: NOW,
  });
  assert.deepEqual(launch, { limits: { budgets: { b: budget() } } });
});

test("grants add up exactly, and lapse with the window or a reset", async () => {
  assert.deepEqual((await write({}, granting(0.1, 0.2))).b.grant, { amount: 0.3, until: MONDAY });
  assert.equal((await write(topped, granting(1))).b.grant.amount, 6);
  assert.equal((await write(topped, { ...granting(1), now: MONDAY })).b.grant.amount, 1);
  assert.deepEqual(await write(topped, { resets: [B] }), { b: budget({ since: NOW }) });
  const extra = (now) =>
    report({ settings: withBudgets({ b: budget(topped) }), records: [], now })[0].extra;
  assert.deepEqual(["2026-06-01T12:00:00Z", NOW, MONDAY].map(extra), [0, 5, 0]);
});

test("an edit keeps what still fits the budget, and no more", async () => {
  const own = { account: "lab", on: "monday", ...topped };
  assert.deepEqual(await change(own, { limit: 30, account: "lab" }), budget({ ...own, limit: 30 }));
  assert.deepEqual(await change(own, { key: KEY_A }), budget({ key: KEY_A, on: "monday" }));
  assert.deepEqual(await change(own, { account: null, on: null }), budget());
  assert.equal((await change(own, { unit: "tokens", limit: 9 })).grant, undefined);
  const hourly = await change(own, { per: "hour" });
  assert.deepEqual([hourly.on, hourly.grant.until], [undefined, "2026-06-10T19:00:00.000Z"]);
  assert.deepEqual(await write(topped, { moves: [{ ...B, to: "c" }] }), { c: budget() });
});

test("a key in another letter case is the same owner, and keeps its count and top-up", async () => {
  const key = KEY_A.toUpperCase();
  assert.deepEqual(await change({ key: KEY_A, ...topped }, { key }), budget({ key, ...topped }));
});

test("a reset mends a bad since in the write that also changes the window", async () => {
  const rest = { changes: { budgets: { b: { per: "day" } } } };
  await assert.rejects(write({ since: "x" }, rest), { code: "bad-time" });
  const { b } = await write({ since: "x" }, { ...rest, resets: [B] });
  assert.deepEqual(b, budget({ per: "day", since: NOW }));
});

test("a mistaken write is told its place, and no field that it may not set", async () => {
  await assert.rejects(write({}, { moves: [B] }), { code: "bad-settings", path: "moves[0].to" });
  await assert.rejects(write({}, { changes: { daily: { lab: { zone: "UTC" } } } }), {
    message: /lab\.zone is not a field, expected one of limit, reset, timeZone$/,
  });
});

test("a bad write to a budget is refused with its own code", async () => {
  const changing = (b) => ({ changes: { budgets: { b } } });
  for (const [code, rest] of [
    ["since-refused", changing({ since: NOW })],
    ["since-refused", changing({ grant: topped.grant })],
    ["bad-leaf", changing({ unit: "tokens" })],
    ["bad-leaf", changing({ limit: null })],
    ["bad-leaf", changing({ note: "x" })],
    ["bad-leaf", changing({ account: "lab", key: KEY_A })],
    ["bad-leaf", changing({ account: "*" })],
    ...[0, -1, 1e-7, "5", 1e10].map((amount) => ["bad-leaf", granting(amount)]),
    ["bad-leaf", { grants: [{ scope: "account", id: "lab", amount: 1 }] }],
    ["no-such-quota", { grants: [{ ...B, id: "c", amount: 1 }] }],
    ["move-refused", { moves: [{ scope: "account", id: "lab", to: "labb" }] }],
  ]) {
    await assert.rejects(write({}, rest), { code }, JSON.stringify(rest));
  }
});

test("the host fetches lineages for a budget on a key, and logs once that it is orphaned", async () => {
  const { limits, logged } = host({ settings: withBudgets({ b: budget({ key: KEY_A }) }) });
  for (const _ of [1, 2]) assert.equal((await limits.refresh()).entries[0].orphan, true);
  assert.deepEqual(
    logged.map((sentence) => sentence.slice(0, 26)),
    ['The budget "b" is orphaned'],
  );
});

test("a budget on an account needs the launch's account to be known", async () => {
  const { limits } = host({ settings: withBudgets({ b: budget({ account: "lab" }) }) });
  assert.equal((await limits.mayLaunch({ harness: "new" })).cause, "unknown-account");
});
