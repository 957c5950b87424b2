import assert from "node:assert/strict";
import { test } from "node:test";
import * as plugin from "daily-quota";
import * as fc from "fast-check";
import { leaf, organization, outcome, question, used, withBudgets } from "../support/fixtures.js";
import {
  brokenInputs,
  inputs,
  mistakenInputs,
  PERIODS,
  RESETS,
  TURNING_POINTS,
} from "../support/generated.js";
import * as model from "../support/model.js";
import { workload } from "../support/workload.js";

/** Sentences are the product's own, so only whether there is one is compared. */
function wordless({ answer, error }) {
  const strip = (entry) =>
    entry && { ...entry, advisory: !!entry.advisory, message: !!entry.message };
  return { error, answer: Array.isArray(answer) ? answer.map(strip) : strip(answer) };
}

function inLedger(input) {
  const records = new plugin.Ledger();
  records.append(input.records);
  return { ...input, records };
}

/** Returns the kinds of outcome that it saw. */
function assertAgreement(input) {
  const whole = { ...input, subject: undefined };
  const calls = [
    ["mayLaunch", input],
    ["mustStop", input],
    ["report", input],
    ["report", whole],
    ["history", input],
  ];
  return calls.map(([call, input]) => {
    const fromArray = outcome(() => plugin[call](input));
    assert.deepEqual(wordless(fromArray), wordless(outcome(() => model[call](input))));
    assert.deepEqual(
      outcome(() => plugin[call](inLedger(input))),
      fromArray,
    );
    return fromArray.error ?? fromArray.answer?.code ?? "answer";
  });
}

async function outcomesOver(arbitrary, numRuns) {
  const seen = new Set();
  const property = fc.property(arbitrary, (input) => {
    for (const kind of assertAgreement(input)) seen.add(kind);
  });
  await fc.assert(property, { seed: 2, numRuns });
  return [...seen].sort();
}

const VERDICTS = ["no-cost", "quota_exceeded"];
const outcomes = (...bad) => ["answer", ...bad.map((input) => `bad-${input}`), ...VERDICTS];

test("the model, arrays and a ledger agree on valid inputs", async () => {
  assert.deepEqual(await outcomesOver(inputs, 700), outcomes());
});

test("they agree on the error code for broken inputs", async () => {
  const bad = ["days", "leaf", "lineages", "record", "records", "settings", "subject", "time"];
  assert.deepEqual(await outcomesOver(brokenInputs, 2500), outcomes(...bad));
});

test("they agree on misplaced quotas and misnamed fields", async () => {
  const bad = ["leaf", "record", "settings", "subject"];
  assert.deepEqual(await outcomesOver(mistakenInputs, 400), outcomes(...bad));
});

test("they agree on each window around a clock change, a skipped date and a month's end", () => {
  const HOURS = 30 * 3_600_000;
  for (const [timeZone, point] of TURNING_POINTS) {
    for (const reset of RESETS) {
      const budget = (period) => ({ ...period, unit: "tokens", limit: 1, reset, timeZone });
      const settings = withBudgets({ ...PERIODS.map(budget) });
      // The first budget is hourly, and every other window ends where an hour does.
      for (let now = point - HOURS; now < point + HOURS;) {
        const [entries] = [now, now - 1].map((now) => {
          const input = { settings, records: [], now };
          const entries = plugin.report(input);
          assert.deepEqual(entries, model.report(input));
          return entries;
        });
        now = Date.parse(entries[0].resetsAt);
      }
    }
  }
});

test("a million records of $0.000001 are exactly $1", () => {
  const budget = { per: "month", unit: "usd", limit: 1, reset: "00:00", timeZone: "UTC" };
  const settings = withBudgets({ dollar: budget });
  for (const [length, expected] of [
    [999_999, [0.999999, 0.000001, false]],
    [1_000_000, [1, 0, true]],
  ]) {
    const input = question({ settings, records: Array(length).fill(used(1, { cost: 0.000001 })) });
    const answers = [model.report(input), plugin.report(input), plugin.report(inLedger(input))];
    for (const [{ count, remaining, spent }] of answers) {
      assert.deepEqual([count, remaining, spent], expected);
    }
  }
});

test("they agree on a month of budgets, with unordered records and some without a cost", () => {
  const shape = { records: 20_000, hours: 40 * 24, budgets: true, shuffled: true };
  const input = { ...workload(shape), days: 40 };
  assert.deepEqual(new Set(assertAgreement(input)), new Set(["answer"]));
  for (const record of input.records.slice(0, 2000)) record.cost = undefined;
  assert.deepEqual(assertAgreement(input), [...Array(4).fill("no-cost"), "answer"]);
});

test("they agree across many chunks, with long timestamps and shuffled records", () => {
  const stamp = (at, random) =>
    new Date(at - random.below(86_400_000))
      .toISOString()
      .replace("Z", `${"0".repeat(random.below(200))}Z`);
  assertAgreement({ ...workload({ records: 20_000, unknownShare: 0.1, stamp }), days: 3 });
});

test("they agree on accounts that differ in one character, wherever it is", async () => {
  const name = fc
    .stringMatching(/^[ab]{0,5}$/)
    .chain((middle) => fc.constantFrom(`${middle}a`, `team-${middle}@example.org`));
  const property = fc.property(
    fc.array(name),
    fc.array(name, { size: "large" }),
    (listed, used) => {
      const input = workload({ records: used.length, agents: 0 });
      for (const [index, record] of input.records.entries()) record.account = used[index];
      const settings = organization(Object.fromEntries(listed.map((id) => [id, leaf()])));
      assertAgreement({ ...input, settings, days: 2 });
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 100 });
});

test("they agree on keys that differ only at their start, or only at their end", () => {
  for (const pad of ["padStart", "padEnd"]) {
    const input = { ...workload({ records: 8000 }), days: 2 };
    const keyOf = (index) => (0x1000 + (index % 2000)).toString(16)[pad](12, "0");
    for (const [index, record] of input.records.entries()) record.modelKeyId = keyOf(index);
    // With few keys under a quota, few are remembered, and many share a place.
    const lineages = [[0, 7, 900].map(keyOf)];
    assertAgreement({ ...input, settings: organization({}, { [keyOf(0)]: leaf() }), lineages });
  }
});

test("they agree on more keys than are remembered, and on a bad one that resembles a good one", () => {
  const input = { ...workload({ records: 20_000, agents: 2000 }), days: 2 };
  const { tokens } = input.settings.launch.limits;
  tokens.keys = Object.fromEntries(Object.entries(tokens.keys).slice(0, 2));
  assertAgreement(input);

  const [record] = input.records;
  const misspelt = [...record.modelKeyId].map((_, at, digits) => digits.with(at, "g").join(""));
  for (const modelKeyId of [...misspelt, "\0".repeat(12)]) {
    const records = [record, { ...record, modelKeyId }];
    assert.deepEqual(new Set(assertAgreement({ ...input, records })), new Set(["bad-record"]));
  }
});
