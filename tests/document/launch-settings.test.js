import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { report } from "daily-quota";
import { launchSettings } from "daily-quota/host";
import { KEY_A, KEY_B, KEY_C, leaf, NOW, organization, used } from "../support/fixtures.js";

const { since: OLD, ...fields } = leaf();
const lineages = [[KEY_A, KEY_B, KEY_C]];
const records = [100, 60].map((tokens) =>
  used(tokens, { at: "2026-06-10T12:00:00Z", modelKeyId: KEY_A }),
);

const write = (settings, rest) =>
  launchSettings({ settings, now: NOW, keyLineages: () => lineages, ...rest });
const tokens = (settings) => settings.launch.limits.tokens;
const count = (settings) => report({ settings, records, lineages, now: NOW })[0].count;
const withKeys = (keys) => organization({}, keys);
const addB = { changes: { keys: { [KEY_B]: fields } } };

test("a quota moved to the agent's new key keeps its count of 160, and a reset restarts it", async () => {
  const changes = { keys: { [KEY_A]: null, [KEY_B]: fields } };
  const moved = await write(withKeys({ [KEY_A]: leaf() }), { changes });
  assert.deepEqual([tokens(moved).keys, count(moved)], [{ [KEY_B]: leaf() }, 160]);

  const restarted = await write(moved, { resets: [{ scope: "key", id: KEY_B.toUpperCase() }] });
  assert.deepEqual(tokens(restarted).keys, { [KEY_B]: leaf({ since: NOW }) });
  assert.equal(count(restarted), 0);
});

test("a new key quota takes the earliest since in its lineage, by instant and not by text", async () => {
  const settings = withKeys({
    [KEY_A]: leaf({ since: "2026-03-01T20:00:00Z" }),
    [KEY_C.toUpperCase()]: leaf({ since: "2026-03-02T01:00:00+09:00" }),
    dddddddddddd: leaf({ since: "2020-01-01T00:00:00Z" }),
  });
  assert.equal(tokens(await write(settings, addB)).keys[KEY_B].since, "2026-03-01T16:00:00.000Z");
});

test("a new key quota starts now if no old one is in its lineage, or if it is reset too", async () => {
  const settings = organization({ [KEY_A]: leaf() }, { [KEY_C]: leaf() });
  for (const rest of [
    { keyLineages: () => [[KEY_A, KEY_B], [KEY_C]] },
    { keyLineages: async () => [] },
    { resets: [{ scope: "key", id: KEY_B }] },
  ]) {
    assert.equal(tokens(await write(settings, { ...addB, ...rest })).keys[KEY_B].since, NOW);
  }
});

test("a quota removed, and added back in a later write, is new", async () => {
  const removed = await write(withKeys({ [KEY_B]: leaf() }), {
    changes: { keys: { [KEY_B]: null } },
  });
  assert.equal(tokens(await write(removed, addB)).keys[KEY_B].since, NOW);
});

test("an edit keeps since, and a new account quota starts now", async () => {
  const changes = { daily: { lab: { limit: 7, reset: undefined }, other: fields } };
  const { daily } = tokens(await write(organization({ lab: leaf({ note: "x" }) }), { changes }));
  assert.deepEqual(daily, { lab: leaf({ limit: 7, note: "x" }), other: leaf({ since: NOW }) });
});

test("a caller's since is refused, before any lookup", async () => {
  const keyLineages = mock.fn();
  for (const since of [OLD, null, 0]) {
    const changes = { keys: { [KEY_B]: { ...fields, since } } };
    await assert.rejects(write({}, { changes, keyLineages }), { code: "since-refused" });
  }
  assert.equal(keyLineages.mock.callCount(), 0);
});

test("a failing, malformed or absent lookup refuses the write", async () => {
  const answers = [undefined, null, {}, [KEY_A], [["abc"]], [[KEY_A], [KEY_A]], [[7]]];
  const failing = [() => assert.fail("no"), () => Promise.reject(), undefined, "lookup"];
  for (const keyLineages of [...answers.map((answer) => () => answer), ...failing]) {
    await assert.rejects(write({}, { ...addB, keyLineages }), { code: "proxy-key-refused" });
  }
});

test("the lookup is called once by a write that adds key quotas, and by no other", async () => {
  const keyLineages = mock.fn(() => lineages);
  const settings = withKeys({ [KEY_A]: leaf() });
  for (const rest of [
    { changes: { keys: { [KEY_A.toUpperCase()]: { limit: 1 } }, daily: { lab: fields } } },
    { changes: { keys: { [KEY_A]: null } } },
    { resets: [{ scope: "key", id: KEY_A }] },
    {},
  ]) {
    await write(settings, { ...rest, keyLineages });
  }
  assert.equal(keyLineages.mock.callCount(), 0);
  await write(settings, { changes: { keys: { [KEY_B]: fields, [KEY_C]: fields } }, keyLineages });
  assert.equal(keyLineages.mock.callCount(), 1);
});

test("the old document and all that is not a quota are untouched", async () => {
  const settings = { ...organization({ lab: leaf() }), agents: [1] };
  tokens(settings).weekly = 5;
  const before = structuredClone(settings);
  const after = await write(settings, { changes: { daily: { ["__proto__"]: fields, lab: null } } });
  assert.deepEqual(settings, before);
  tokens(before).daily = { ["__proto__"]: leaf({ since: NOW }) };
  assert.deepEqual(after, before);
});

test("broken leaves are mended one at a time", async () => {
  const settings = organization(
    { lab: leaf({ since: "never" }), other: 5 },
    { [KEY_A]: leaf(), [KEY_A.toUpperCase()]: leaf({ limit: 1 }), short: leaf() },
  );
  const edit = { changes: { daily: { lab: { limit: 1 } } } };
  await assert.rejects(write(settings, edit), { code: "bad-time" });
  const mended = await write(settings, {
    changes: { keys: { [KEY_A.toUpperCase()]: null, short: null } },
    resets: [{ scope: "account", id: "lab" }],
  });
  assert.deepEqual(tokens(mended), {
    daily: { lab: leaf({ since: NOW }), other: 5 },
    keys: { [KEY_A]: leaf() },
  });
});

test("a count is not handed on from a since that cannot be read", async () => {
  const settings = withKeys({ [KEY_A]: leaf({ since: "never" }) });
  await assert.rejects(write(settings, addB), { code: "bad-time" });
});

test("a full document takes a move, and no quota more", async () => {
  const daily = Object.fromEntries(Array.from({ length: 100_000 }, (_, index) => [`a${index}`, 0]));
  const adding = (more) =>
    write(organization(daily), { changes: { daily: { lab: fields, ...more } } });
  assert.equal(tokens(await adding({ a0: null })).daily.lab.since, NOW);
  await assert.rejects(adding({}), { code: "too-large" });
});

test("a bad write is refused with its own code", async () => {
  const lab = { scope: "account", id: "lab" };
  for (const [code, rest] of [
    ["no-such-quota", { changes: { daily: { constructor: null } } }],
    ["no-such-quota", { resets: [{ scope: "key", id: KEY_A }] }],
    ["no-such-quota", { changes: { daily: { lab: null } }, resets: [lab] }],
    ["bad-leaf", { changes: { daily: { other: { limit: 1 } } } }],
    ["bad-leaf", { changes: { daily: { lab: { limit: null } } } }],
    ["bad-leaf", { changes: { daily: { lab: { timezone: "UTC" } } } }],
    ["bad-leaf", { changes: { daily: { lab: undefined } } }],
    ["bad-leaf", { changes: { keys: { short: fields } } }],
    ["bad-leaf", { changes: { keys: { [KEY_A]: fields, [KEY_A.toUpperCase()]: fields } } }],
    ["bad-settings", { changes: { key: {} } }],
    ["bad-settings", { resets: [{ scope: "daily", id: "lab" }] }],
    ["bad-settings", { settings: [] }],
    ["bad-time", { now: "today" }],
  ]) {
    await assert.rejects(write(organization({ lab: leaf() }), rest), { code });
  }
});
