import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { PYTHON } from "../../scripts/lib/setup.js";
import { assertConforms } from "../support/conformance.js";
import { examplesIn } from "../support/docs.js";
import { plainAnswer, typedArguments } from "../support/typed.js";
import { workload } from "../support/workload.js";
import { consumer, tool } from "./consumer.js";

const { folder, run } = consumer();
const require = createRequire(join(folder, "package.json"));
const component = require.resolve("daily-quota/component.wasm");
const cases = require("daily-quota/conformance.json").filter((one) => !one.javascriptOnly);

run(tool("jco"), ["transpile", component, "--out-dir", "limit-check"]);
const { check, ledgers } = await import(join(folder, "limit-check/component.js"));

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
  assert.doesNotMatch(world, /\bimport\b/);
  const wit = readFileSync(require.resolve("daily-quota/limit-check.wit"), "utf8");
  assert.match(wit, /^package daily-quota:limit-check@2\.0\.0;/);
});

for (const [holder, holderOf] of Object.entries(HOLDERS)) {
  test(`every case conforms under jco, with records in a ${holder}`, () => {
    assert.ok(cases.length > 100);
    for (const one of cases) assertConforms(one, underJco(holderOf, one.call, one.input));
  });

  test(`its whole answers for a ${holder} are the package's, past 2^64 too`, () => {
    const input = {
      ...workload({ records: 30_000, hours: 1, unknownShare: 0.1 }),
      subject: undefined,
    };
    for (const record of input.records) record.cacheRead = Number.MAX_SAFE_INTEGER;
    const { answer } = underJco(holderOf, "report", input);
    assert.deepEqual(answer, require("daily-quota").report(input));
    assert.ok(BigInt(answer[0].count) > 2n ** 64n);
  });
}

test("after a failed append, that ledger gives the error for good, and no other does", () => {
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

test("every case conforms under Wasmtime, and an error or a trap refuses", () => {
  const calls = cases.map(({ call, input }) => [call, ...typedArguments(input)]);
  const input = JSON.stringify(calls, (_, value) =>
    typeof value === "bigint" ? { bigint: String(value) } : value,
  );
  const script = ["-B", resolve("tests/hosts/wasmtime_cases.py"), component];
  const found = JSON.parse(
    run(PYTHON, script, { input, env: { PYTHONPATH: resolve("examples") } }),
  );
  for (const [index, example] of cases.entries()) {
    for (const { error, answer } of [found.fromLists[index], found.fromLedgers[index]]) {
      assertConforms(example, error ? { error } : { answer: plainAnswer(answer) });
    }
  }
  assert.match(found.badInput, /^check failed: bad-record: records\[0\]\.input/);
  assert.match(found.outOfFuel, /^check failed: .*fuel/);
  assert.match(found.outOfMemory, /^check failed: .*trap/);
});

test("the examples for jco and Wasmtime run", () => {
  // The second example goes on from the first.
  const [first, second] = examplesIn("docs/component.md", "js");
  writeFileSync(join(folder, "host.js"), first.code + second.code);
  assert.equal(run(process.execPath, ["host.js"]), `${first.printed}\n${second.printed}`);
  const output = run(PYTHON, [resolve("examples/wasmtime_host.py"), component]);
  assert.match(output, /^allowed\nDaily quota spent\./);
});
