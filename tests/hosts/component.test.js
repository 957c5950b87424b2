import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertConforms } from "../support/conformance.js";
import { examplesIn } from "../support/docs.js";
import { NOW } from "../support/fixtures.js";
import { plainAnswer, typedArguments } from "../support/typed.js";
import { workload } from "../support/workload.js";
import {
  cases,
  component,
  folder,
  installed,
  plugin,
  require,
  run,
  transpiled,
} from "./component.js";
import { tool } from "./consumer.js";

const { check, ledgers } = await transpiled();

/** Each gives what answers questions about `records`. */
const HOLDERS = {
  list: () => check,
  ledger(records) {
    const ledger = new ledgers.Ledger();
    const half = records.length >> 1;
    ledger.append(records.slice(half));
    ledger.append(records.slice(0, half));
    return ledger;
  },
};

function underJco(holderOf, call, input) {
  const [question, subject] = typedArguments(input);
  try {
    return { answer: plainAnswer(holderOf(question.records)[call](question, subject)) };
  } catch (error) {
    return { error: error.payload.code };
  }
}

test("the component imports nothing, and its WIT is beside it", () => {
  const world = run(tool("jco"), ["wit", component]);
  assert.match(world, /export daily-quota:limit-check\/check@2\.0\.0;/);
  assert.match(world, /export daily-quota:limits\/limits@1\.0\.0;/);
  assert.doesNotMatch(world, /\bimport\b/);
  const wit = readFileSync(require.resolve("daily-quota/limit-check.wit"), "utf8");
  assert.match(wit, /^package daily-quota:limit-check@2\.0\.0;/);
  const general = readFileSync(require.resolve("daily-quota/limits.wit"), "utf8");
  assert.match(general, /^package daily-quota:limits@1\.0\.0;/);
});

for (const [holder, holderOf] of Object.entries(HOLDERS)) {
  test(`check: every case conforms under jco, with records in a ${holder}`, () => {
    assert.ok(cases.length > 100);
    for (const one of cases) assertConforms(one, underJco(holderOf, one.call, one.input));
  });

  test(`check: its whole answers for a ${holder} are the package's, past 2^64 too`, () => {
    const input = {
      ...workload({ records: 30_000, hours: 1, unknownShare: 0.1 }),
      subject: undefined,
    };
    for (const record of input.records) record.cacheRead = Number.MAX_SAFE_INTEGER;
    const { answer } = underJco(holderOf, "report", input);
    const entries = plugin.report(input);
    assert.deepEqual(
      answer,
      entries.map(({ per, unit, windowStart, state, passed, extra, ...rest }) => rest),
    );
    assert.ok(BigInt(answer[0].count) > 2n ** 64n);
  });
}

test("check: after a failed append, that ledger gives the error for good, and no other does", () => {
  const typed = typedArguments(workload({ records: 10 }));
  const { records } = typed[0];
  const [spoilt, sound] = [records, records].map(HOLDERS.ledger);
  const namesIt = ({ payload }) => payload.message.startsWith("bad-time: records[1].at");
  assert.throws(() => spoilt.append(records.with(1, { ...records[1], at: "today" })), namesIt);
  spoilt.append(records);
  for (const call of ["mayLaunch", "mustStop", "report"]) {
    assert.throws(() => spoilt[call](...typed), namesIt);
    assert.deepEqual(sound[call](...typed), check[call](...typed));
  }
});

test("check: it answers a question that leaves out every optional field", () => {
  const quota = { id: "lab", limit: 100n, since: NOW, reset: "05:00", timeZone: "UTC" };
  const usage = { tag: "known", val: { input: 60n, output: 50n, cacheWrite: 0n, cacheRead: 0n } };
  const [records, ledger] = [[{ at: NOW, account: "lab", usage }], new ledgers.Ledger()];
  const asked = { daily: [quota], keys: [], now: NOW };
  assert.equal(check.mayLaunch({ ...asked, records }, { account: "lab" }).entry.count, "110");
  assert.equal(ledger.append(records), 1);
  assert.equal(ledger.report(asked, undefined)[0].spent, true);
});

test("the examples for jco run", () => {
  // Each example goes on from the one before.
  const examples = examplesIn("docs/component.md", "js");
  copyFileSync(join(installed, "examples/pack-records.js"), join(folder, "pack-records.js"));
  writeFileSync(join(folder, "host.js"), examples.map(({ code }) => code).join(""));
  assert.equal(run(process.execPath, ["host.js"]), examples.map((it) => it.printed).join("\n"));
});
