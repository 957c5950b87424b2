import assert from "node:assert/strict";
import { mock, test } from "node:test";
import * as plugin from "daily-quota";
import { launchSettings } from "daily-quota/host";
import { KEY_A, KEY_B, leaf, NOW, organization, used } from "../support/fixtures.js";
import { CLAUDE, host } from "../support/host.js";

const orphaned = organization({}, { [KEY_A]: leaf() });

test("a launch is allowed with its account and advisory, and refused once the quota is spent", async () => {
  const { limits, state } = host();
  assert.deepEqual(await limits.mayLaunch(CLAUDE), {
    allowed: true,
    account: "lab",
    advisory: null,
  });
  state.records = [used(81)];
  assert.match((await limits.mayLaunch(CLAUDE)).advisory, /81 of today's 100/);
  assert.deepEqual(await limits.mustStop(CLAUDE), { stop: false });

  state.records = [used(100)];
  const { code, message } = plugin.mayLaunch({ ...state, subject: { account: "lab" }, now: NOW });
  assert.deepEqual(await limits.mayLaunch(CLAUDE), { allowed: false, code, message });
  assert.deepEqual(await limits.mustStop(CLAUDE), { stop: true, code, message });
});

test("a pi launch has no account, and a launch that carries one keeps it", async () => {
  const { limits, state } = host({ records: [used(100)] });
  assert.equal((await limits.mayLaunch({ harness: "pi" })).account, null);
  state.settings.launch.account.name = "other";
  assert.equal((await limits.mayLaunch(CLAUDE)).account, "other");
  assert.equal((await limits.mustStop({ ...CLAUDE, account: "lab" })).stop, true);
});

test("an account that cannot be told fails the check only when account quotas exist", async () => {
  const { limits, state } = host();
  delete state.settings.launch.account;
  for (const launch of [CLAUDE, { harness: "codex" }, {}]) {
    assert.equal((await limits.mayLaunch(launch)).cause, "unknown-account");
  }
  state.settings.launch.limits.tokens.daily = {};
  assert.equal((await limits.mayLaunch({ harness: "codex" })).allowed, true);
});

test("a key exhausted on A and moved to B is still refused", async () => {
  const { since, ...fields } = leaf();
  const records = [used(160, { at: "2026-06-10T12:00:00Z", modelKeyId: KEY_A })];
  const { limits, state } = host({ settings: orphaned, records, lineages: [[KEY_A, KEY_B]] });
  state.settings = await launchSettings({
    settings: state.settings,
    changes: { keys: { [KEY_A]: null, [KEY_B]: fields } },
    keyLineages: () => state.lineages,
    now: NOW,
  });
  const answer = await limits.mayLaunch({ harness: "pi", modelKeyId: KEY_B });
  assert.equal(answer.code, "quota_exceeded");
  assert.match(answer.message, /160 of today's 100/);
});

test("lineages are asked for only when a key quota exists, and nothing when none is enabled", async () => {
  const [lineages, records] = [mock.fn(() => []), mock.fn(() => [])];
  const { limits, state } = host({}, { lineages, records });
  const calls = async (settings) => {
    state.settings = settings;
    assert.equal((await limits.mayLaunch(CLAUDE)).allowed, true);
    return [lineages, records].map((supplier) => supplier.mock.callCount());
  };
  assert.deepEqual(await calls({ ...orphaned, plugins: {} }), [0, 0]);
  assert.deepEqual(await calls(organization({ lab: leaf() })), [0, 1]);
  assert.deepEqual(await calls(orphaned), [1, 2]);
});

test("every failure is check_failed with its cause, from all three calls", async () => {
  const fake = (answer) => ({
    plugins: { "daily-quota": { ...plugin, mayLaunch: answer, mustStop: answer, report: answer } },
  });
  const enabling = (names) => ({ settings: { plugins: { "limit-check": names } } });
  const malformed = [undefined, false, {}, { code: 1 }, "no", [null]];
  for (const [cause, state, options] of [
    ["bad-record", { records: [used(-1)] }],
    ["bad-settings", { settings: null }],
    ["bad-settings", enabling("daily-quota")],
    ["bad-plugin", enabling(["constructor"])],
    ["bad-plugin", {}, { plugins: { "daily-quota": { ...plugin, interfaceVersion: 1 } } }],
    ["bad-plugin", {}, fake(() => Promise.reject(new Error("late")))],
    ...malformed.map((answer) => ["bad-plugin", {}, fake(() => answer)]),
    ["bad-lineages", { settings: orphaned }, { lineages: undefined }],
    ["bad-time", {}, { now: () => Number.NaN }],
    ["ERR_ASSERTION", {}, { settings: () => assert.fail("no settings") }],
    ["unknown", {}, { records: () => Promise.reject(null) }],
    ["timeout", {}, { records: () => new Promise(() => {}), timeoutMs: 5 }],
  ]) {
    const { limits } = host(state, options);
    const { message } = await limits.mayLaunch(CLAUDE);
    const failed = { code: "check_failed", cause, message };
    assert.deepEqual(await limits.mayLaunch(CLAUDE), { allowed: false, ...failed });
    const [stop, refresh] = [await limits.mustStop(CLAUDE), await limits.refresh()];
    assert.deepEqual([stop.stop, stop.code, stop.cause], [true, "check_failed", cause]);
    assert.deepEqual([refresh.status, refresh.cause], ["check failed", cause]);
  }
});

test("each enabled plug-in runs, and the first refusal is the answer", async () => {
  const curfew = { ...plugin, mayLaunch: () => ({ code: "curfew", message: "Not now." }) };
  const { limits, state } = host({}, { plugins: { "daily-quota": plugin, curfew } });
  assert.equal((await limits.mayLaunch(CLAUDE)).allowed, true);
  state.settings.plugins["limit-check"].push("curfew");
  assert.equal((await limits.mayLaunch(CLAUDE)).code, "curfew");
});

test("an orphan is logged once, and again after it is removed and added back", async () => {
  const { limits, state, logged } = host({ settings: orphaned });
  const [{ entries }] = await Promise.all([limits.refresh(), limits.refresh()]);
  assert.equal(entries[0].orphan, true);
  state.records = "a count that fails forgets nothing";
  await limits.refresh();
  state.records = [];
  await limits.refresh();
  assert.equal(logged.length, 1);
  assert.match(logged[0], new RegExp(`${KEY_A} is orphaned`));

  for (state.settings of [organization({}), orphaned]) await limits.refresh();
  assert.equal(logged.length, 2);
});

test("an orphan is logged again after the host restarts", async () => {
  for (const { limits, logged } of [0, 1].map(() => host({ settings: orphaned }))) {
    await limits.refresh();
    assert.equal(logged.length, 1);
  }
});

test("a notice that fails to be logged is tried again", async () => {
  const log = mock.fn(
    () => {},
    () => assert.fail("full"),
    { times: 1 },
  );
  const { limits } = host({ settings: orphaned }, { log });
  assert.equal((await limits.refresh()).status, "check failed");
  assert.equal((await limits.refresh()).status, "ok");
  assert.equal(log.mock.callCount(), 2);
});

test("quotas that nothing enforces are logged once", async () => {
  const { limits, logged } = host({ settings: { ...orphaned, plugins: {} } });
  await limits.refresh();
  assert.deepEqual(await limits.refresh(), { status: "ok", entries: [] });
  assert.equal(logged.length, 1);
  assert.match(logged[0], /nothing enforces them/);
});
