// Each case runs in a process of its own, under a cap on memory and time.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

const PRELUDE = `
  import { history, Ledger, report } from "daily-quota";
  import { readTranscripts } from "daily-quota/files";
  import { KEY_A, leaf, organization, outcome, question, unknown, used } from "./tests/support/fixtures.js";
  const many = (length, item) => Array.from({ length }, (_, index) => item(index));
  const key = (index) => index.toString(16).padStart(12, "0");
  const quotas = (length) => Object.fromEntries(many(length, (index) => [key(index), leaf()]));
  const ask = (fields) => report(question({ subject: undefined, ...fields }));
  const keyed = (lineages) => ask({ settings: organization({}, { [KEY_A]: leaf() }), lineages });
  const filled = (batches, batch) => {
    const ledger = new Ledger();
    for (let index = 0; index < batches; index++) ledger.append(batch(index));
    return ledger;
  };`;

/** What `expression` gives, or the code that it throws, with `megabytes` each of heap and of wasm. */
const capped = (expression, megabytes) => cappedValue(`outcome(() => ${expression})`, megabytes);

function cappedValue(expression, megabytes = 256) {
  const code = `${PRELUDE} console.log(JSON.stringify(${expression}));`;
  const caps = [`--max-old-space-size=${megabytes}`, `--wasm-max-mem-pages=${megabytes * 16}`];
  const flags = [...caps, "--input-type=module", "-e", code];
  return JSON.parse(execFileSync(process.execPath, flags, { timeout: 120_000 }));
}

const TOO_LARGE = {
  records: "ask({ records: Array(2 ** 32 - 1) })",
  "records in one append": "new Ledger().append(Array(16_000_001))",
  quotas: "ask({ settings: organization(quotas(100_001)) })",
  lineages: "keyed(Array(2 ** 32 - 1))",
  "key ids": "keyed([Array(2 ** 32 - 1)])",
  "an account's length": "ask({ records: [used(1, { account: 'x'.repeat(1e8) })] })",
  "a turn's length": "ask({ records: [unknown('x'.repeat(1025))] })",
  "a subject's length": "ask({ subject: { account: 'x'.repeat(1025) } })",
  "a quota's name": "ask({ settings: organization({ ['x'.repeat(1025)]: leaf() }) })",
  days: "history(question({ days: 3661 }))",
  "days over all quotas": "history(question({ days: 1001, settings: organization(quotas(1000)) }))",
};

for (const [what, expression] of Object.entries(TOO_LARGE)) {
  test(`past the limit on ${what}, the answer is too-large`, () => {
    assert.deepEqual(capped(expression), { error: "too-large" });
  });
}

test("a ledger past its limits on keys, accounts or names refuses the append", () => {
  const keys =
    "filled(11, (at) => many(1e5, (index) => used(1, { modelKeyId: key(at * 1e5 + index) })))";
  const names = "filled(27, () => Array(1e4).fill(unknown('x'.repeat(1000))))";
  const accounts =
    "filled(11, (at) => many(1e5, (index) => used(1, { account: key(at * 1e5 + index) })))";
  for (const expression of [keys, accounts, names]) {
    assert.deepEqual(capped(expression, 1024), { error: "too-large" });
  }
});

test("transcripts are refused once their records pass the limit, over all the files", () => {
  const file = '{ name: "a.jsonl", lastModified: 0, chunks: [Buffer.alloc(2e6 + 2, "{\\n")] }';
  const reading = `readTranscripts(Array(16).fill(${file}), { account: "lab" })`;
  assert.equal(cappedValue(`await ${reading}.catch(({ code }) => code)`), "too-large");
});

test("a name of just 1,024 characters is counted, however many bytes it takes", () => {
  const count = `["x", "é"].map((char) => char.repeat(1024)).map((account) =>
    ask({ settings: organization({ [account]: leaf() }), records: [used(7, { account })] })[0].count)`;
  assert.deepEqual(capped(count), { answer: [7, 7] });
});

test("a ledger that is pruned never comes to its limit on names", () => {
  const size = `{
    const ledger = new Ledger();
    const batch = many(1e4, (index) => unknown("x".repeat(1000), { account: "y".repeat(999) + index }));
    for (let round = 0; round < 30; round++) {
      ledger.prune(Date.now());
      ledger.append(batch);
    }
    return ledger.size;
  }`;
  assert.deepEqual(capped(size), { answer: 1e4 });
});

test("10 million records are counted, as an array and in a ledger", () => {
  const array = "ask({ records: Array(1e7).fill(used(1)) })[0].count";
  const ledger = "ask({ records: filled(100, () => Array(1e5).fill(used(1))) })[0].count";
  assert.deepEqual(capped(`[${array}, ${ledger}]`, 512), { answer: [1e7, 1e7] });
});

test("100,000 quotas are counted, with a lineage each or all in one", () => {
  const total = (lineages) => `ask({
    settings: organization({}, quotas(1e5)),
    lineages: ${lineages},
    records: many(1e5, (index) => used(1, { modelKeyId: key(index) })),
  }).reduce((sum, { count }) => sum + count, 0)`;
  const totals = ["many(1e5, (index) => [key(index)])", "[many(1e5, key)]"].map(total);
  assert.deepEqual(capped(`[${totals}]`, 512), { answer: [1e5, 1e10] });
});

test("when wasm memory runs out, the call and its ledgers fail closed, and the next call works", () => {
  const steps = `{
    const ledger = new Ledger();
    const trapped = outcome(() => ledger.append(Array(2e6).fill(used(1))));
    return [trapped, outcome(() => ask({ records: ledger })), ask({ records: [used(7)] })[0].count];
  }`;
  const expected = [{ error: "internal-error" }, { error: "bad-records" }, 7];
  assert.deepEqual(capped(steps, 48), { answer: expected });
});
