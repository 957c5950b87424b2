import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pack } from "../../examples/pack-records.js";
import { PYTHON } from "../../scripts/lib/setup.js";
import { canPack, packageAnswer, questionOf } from "../support/component.js";
import { assertConforms, assertPruneConforms } from "../support/conformance.js";
import { plainAnswer, typedArguments } from "../support/typed.js";
import { cases, component, installed, limitsCases, prunedCases, run } from "./component.js";

test("every case conforms under Wasmtime, and an error or a trap refuses", () => {
  const typed = (way) => (one) => [one, plainAnswer, [way, one.call, ...typedArguments(one.input)]];
  const general = (way, encode) => (one) => [
    one,
    packageAnswer,
    [way, one.call, questionOf(one.input), encode(one.input.records)],
  ];
  const runs = [
    ...cases.map(typed("check_list")),
    ...cases.map(typed("check_ledger")),
    ...limitsCases.map(general("limits_list", JSON.stringify)),
    ...limitsCases.filter(canPack).map(general("limits_list", pack)),
    ...limitsCases.map(general("limits_ledger", JSON.stringify)),
  ];
  const prunes = prunedCases.map(({ call, input, pruned }) => [
    "limits_pruned",
    call,
    questionOf(input),
    JSON.stringify(input.records),
    pruned.prune,
  ]);
  const input = JSON.stringify([...runs.map(([, , call]) => call), ...prunes], (_, value) => {
    if (value instanceof Float64Array) return [...value];
    return typeof value === "bigint" ? { bigint: String(value) } : value;
  });
  const script = ["-B", resolve("tests/hosts/wasmtime_cases.py"), component];
  const found = JSON.parse(
    run(PYTHON, script, { input, env: { PYTHONPATH: resolve("examples") } }),
  );
  const plain = ({ error, answer }, read, { input }) =>
    error ? { error } : { answer: read(answer, input.settings) };
  for (const [index, [example, read]] of runs.entries()) {
    assertConforms(example, plain(found.outcomes[index], read, example));
  }
  for (const [index, example] of prunedCases.entries()) {
    const seen = found.outcomes[runs.length + index].answer;
    for (const step of ["afterPrune", "afterRefill"])
      seen[step] = plain(seen[step], packageAnswer, example);
    assertPruneConforms(example, seen);
  }
  assert.match(found.badInput, /^check failed: no-cost: /);
  assert.match(found.outOfFuel, /^check failed: .*fuel/);
  assert.match(found.outOfMemory, /^check failed: .*trap/);
});

test("the example for Wasmtime runs", () => {
  const output = run(PYTHON, [join(installed, "examples/wasmtime_host.py"), component]);
  assert.match(output, /^allowed\n.*\$20\.00/);
});
