import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { instantiate } from "daily-quota/instantiate";
import { wasmBytes } from "../support/memory.js";
import { workload } from "../support/workload.js";

const RECORDS = 200_000;
const module = new WebAssembly.Module(readFileSync("pkg/module.wasm"));

const atOnce = (ledger, records) => ledger.append(records);
const WAYS = {
  "in time order": [{}, atOnce],
  "in reverse": [{}, (ledger, records) => ledger.append(records.reverse())],
  "in no order": [{ shuffled: true }, atOnce],
  "one by one, on 120 keys": [
    { agents: 40 },
    (ledger, records) => records.map((record) => ledger.append([record])),
  ],
};

for (const [way, [shape, fill]] of Object.entries(WAYS)) {
  test(`a ledger takes at most 80 bytes for each record with a cost, ${way}`, (t) => {
    const input = workload({ records: RECORDS, budgets: true, unknownShare: 0, ...shape });
    // Memory never shrinks, so each way has an instance of its own.
    const { Ledger, report } = instantiate(module);
    const expected = report(input);
    const [before, ledger] = [wasmBytes(), new Ledger()];
    fill(ledger, input.records);
    assert.deepEqual(report({ ...input, records: ledger }), expected);
    const bytes = (wasmBytes() - before) / RECORDS;
    t.diagnostic(`${bytes} bytes`);
    assert.ok(bytes > 16 && bytes <= 80, `${bytes} bytes`);
  });
}
