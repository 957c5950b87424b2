import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import * as plugin from "daily-quota";
import {
  KEY_A,
  KEY_B,
  leaf,
  NOW,
  organization,
  question,
  unknown,
  used,
} from "../support/fixtures.js";

const { history, Ledger, mayLaunch, QuotaError, report } = plugin;
const wasm = readFileSync(new URL("../../pkg/module.wasm", import.meta.url));

test("it names itself as limit-check interface 2", () => {
  assert.deepEqual(
    [plugin.name, plugin.kind, plugin.interfaceVersion],
    ["daily-quota", "limit-check", 2],
  );
  assert.match(plugin.tzdbVersion, /^20\d\d[a-z]$/);
});

test("the module imports no clock, file or network function", () => {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm));
  assert.deepEqual([...new Set(imports.map(({ module }) => module))], ["./daily_quota_bg.js"]);
  const names = imports.map(({ name }) => name).join(" ");
  assert.doesNotMatch(names, /now|time|date|random|fetch|read|require|global|self|window/i);
});

test("the module is at most 200 KB gzipped", () => {
  assert.ok(gzipSync(wasm).length <= 200_000);
});

test("it reads neither the clock nor Intl", (t) => {
  const touched = [t.mock.method(Date, "now"), t.mock.method(Intl, "DateTimeFormat")];
  assert.equal(report(question({ records: [used(5)] }))[0].count, 5);
  assert.deepEqual(
    touched.map(({ mock }) => mock.callCount()),
    [0, 0],
  );
});

test("it leaves its arguments unchanged", () => {
  const settings = organization({ lab: leaf() }, { [KEY_A]: leaf() });
  const input = question({
    settings,
    lineages: [[KEY_B, KEY_A]],
    records: [used(100), unknown(1)],
  });
  const before = structuredClone(input);
  mayLaunch(input).limit = 0;
  history({ ...input, days: 2 });
  assert.deepEqual(input, before);
});

test("it takes every zone that this engine's Intl lists, and every one that it lists itself", () => {
  const zones = [...Intl.supportedValuesOf("timeZone"), ...plugin.timeZones()];
  const daily = Object.fromEntries(zones.map((timeZone) => [timeZone, leaf({ timeZone })]));
  assert.ok(report({ settings: organization(daily), records: [], now: NOW }).length > 590);
});

test("an error names the code, the place, the value and what was expected", () => {
  const records = [...Array(1041).fill(used(1)), used(1, { at: "yesterday" })];
  assert.throws(
    () => report(question({ records })),
    (error) => {
      assert.ok(error instanceof QuotaError);
      assert.equal(error.path, "records[1041].at");
      assert.match(error.message, /^bad-time: records\[1041]\.at is "yesterday", expected a real/);
      return true;
    },
  );
  assert.throws(
    () => report(question({ settings: organization({ "a.b": leaf({ timeZone: "PST" }) }) })),
    {
      message:
        /^bad-leaf: launch.limits.tokens.daily\["a.b"].timeZone is "PST", expected an IANA name/,
    },
  );
});

test("an error quotes a value as JavaScript would know it", () => {
  for (const [record, words] of [
    [5, "records[0] is 5, expected an object"],
    [used(1e300), "is 1e300,"],
    [used(1, { at: new Date(Number.NaN) }), "is an invalid Date,"],
    [used(new Date(7)), "is a Date at 7 ms,"],
  ]) {
    assert.throws(
      () => report(question({ records: [record] })),
      ({ message }) => message.includes(words),
    );
  }
});

test("control characters in a name never reach a sentence", () => {
  const account = "a\u001b[2J\n\u202e";
  const settings = organization({ [account]: leaf({ limit: 0 }) });
  const { id, message } = mayLaunch(question({ settings, subject: { account } }));
  assert.equal(id, account);
  assert.ok(message.startsWith(String.raw`Account "a\u001b[2J\u000a\u202e" `));
});

test("names that differ only in a lone surrogate stay apart", () => {
  const names = ["a\ud800", "a\ud801", "a\ufffd", "a\uffffd800"];
  const settings = organization(Object.fromEntries(names.map((name) => [name, leaf()])));
  const array = names.map((account, index) => used(index + 1, { account }));
  const ledger = new Ledger();
  ledger.append(array);
  for (const records of [array, ledger]) {
    const count = (account) =>
      report({ settings, subject: { account }, records, now: NOW })[0].count;
    assert.deepEqual(names.map(count), [1, 2, 3, 4]);
  }
});

test("a Date stands for any instant, and objects may come from another realm", () => {
  const input = runInNewContext(`({
    settings: { launch: { limits: { tokens: { daily: { lab: {
      limit: 5, since: new Date(0), reset: "00:00", timeZone: "UTC" } } } } } },
    records: [{ at: new Date(5), account: "lab", input: 1, output: 2, cacheWrite: 0, cacheRead: 0 }],
    now: new Date(9), until: new Date(5) })`);
  assert.equal(report(input)[0].count, 3);
  for (const at of [new Date(Number.NaN), new Date(8.64e15), { getTime: () => 0 }]) {
    assert.throws(() => report(question({ records: [used(1, { at })] })), { code: "bad-time" });
  }
});

test("a Map or a promise is not read as a document without quotas", () => {
  for (const settings of [Promise.resolve({}), organization(new Map([["lab", leaf()]]))]) {
    assert.throws(() => mayLaunch(question({ settings })), { code: "bad-settings" });
  }
});

test("a change made in place is seen by the next call", () => {
  const quota = leaf();
  const records = [used(1, { modelKeyId: KEY_A }), used(2, { modelKeyId: KEY_B })];
  const settings = organization({}, { [KEY_A]: quota });
  const input = { settings, lineages: [[KEY_A]], records, now: NOW };
  const changes = [
    [() => {}, { count: 1 }],
    [() => input.lineages[0].push(KEY_B), { count: 3 }],
    [() => input.lineages[0].fill(KEY_A), { count: 1 }],
    [() => Object.assign(quota, { limit: 1 }), { spent: true }],
    [() => Object.assign(quota, { reset: "06:00" }), { dayStart: "2026-06-10T11:00:00.000Z" }],
    [() => Object.assign(quota, { timeZone: "UTC" }), { dayStart: "2026-06-10T06:00:00.000Z" }],
    [() => Object.assign(quota, { since: "2027-01-01T00:00:00Z" }), { count: 0 }],
    [() => Object.assign(quota, { since: new Date(0) }), { count: 1 }],
    [() => quota.since.setFullYear(2027), { count: 0 }],
  ];
  for (const [change, expected] of changes) {
    change();
    const [entry] = report(input);
    assert.deepEqual(entry, { ...entry, ...expected });
  }
});

test("history gives whole days, oldest first, whatever since is", () => {
  const settings = organization({ lab: leaf({ since: "2026-03-09T00:00:00Z" }) });
  const records = [
    used(1, { at: "2026-03-06T10:59:59.999Z" }),
    used(2, { at: "2026-03-06T11:00:00Z" }),
    used(4, { at: "2026-03-08T09:59:59.999Z" }),
    unknown(1, { at: "2026-03-08T10:00:00Z" }),
    used(8, { at: "2026-03-09T09:00:00Z" }),
    used(16, { at: "2026-03-09T10:00:00Z" }),
  ];
  const resets = ["06T11", "07T11", "08T10", "09T10"].map((at) => `2026-03-${at}:00:00.000Z`);
  const days = [2, 4, 8].map((count, index) => ({
    dayStart: resets[index],
    resetsAt: resets[index + 1],
    count,
    unknownTurns: index === 2 ? 1 : 0,
  }));
  assert.deepEqual(history({ settings, records, now: "2026-03-08T12:00:00Z", days: 3 }), [
    { scope: "account", id: "lab", days },
  ]);
});

test("history needs a whole number of days", () => {
  for (const days of [undefined, 0, 1.5, "7"]) {
    assert.throws(() => history(question({ days })), { code: "bad-days" });
  }
});
