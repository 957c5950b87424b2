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
const { check } = await import(join(folder, "limit-check/component.js"));

function underJco(call, input) {
  try {
    return { answer: plainAnswer(check[call](...typedArguments(input))) };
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

test("every case conforms under jco", () => {
  assert.ok(cases.length > 100);
  for (const example of cases) assertConforms(example, underJco(example.call, example.input));
});

test("its whole answers are the package's, past 2^64 too", () => {
  const input = {
    ...workload({ records: 30_000, hours: 1, unknownShare: 0.1 }),
    subject: undefined,
  };
  for (const record of input.records) record.cacheRead = Number.MAX_SAFE_INTEGER;
  const { answer } = underJco("report", input);
  assert.deepEqual(answer, require("daily-quota").report(input));
  assert.ok(BigInt(answer[0].count) > 2n ** 64n);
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
    const { error, answer } = found.outcomes[index];
    assertConforms(example, error ? { error } : { answer: plainAnswer(answer) });
  }
  assert.match(found.badInput, /^check failed: bad-record: records\[0\]\.input/);
  assert.match(found.outOfFuel, /^check failed: .*fuel/);
  assert.match(found.outOfMemory, /^check failed: .*trap/);
});

test("the examples for jco and Wasmtime run", () => {
  const [{ code, printed }] = examplesIn("docs/component.md", "js");
  writeFileSync(join(folder, "host.js"), code);
  assert.equal(run(process.execPath, ["host.js"]), printed);
  const output = run(PYTHON, [resolve("examples/wasmtime_host.py"), component]);
  assert.match(output, /^allowed\nDaily quota spent\./);
});
