import assert from "node:assert/strict";
import { test } from "node:test";
import {
  KEY_A,
  leaf,
  organization,
  outcome,
  question,
  unknown,
  used,
} from "../support/fixtures.js";
import { instances, wasmBytes } from "../support/memory.js";
import { workload } from "../support/workload.js";

const { Ledger, mayLaunch, report } = await import("daily-quota");

const count = (records) => report(question({ records }))[0].count;

function throwing(object, field, thrown = new Error("boom")) {
  return Object.defineProperty(object, field, {
    enumerable: true,
    get() {
      throw thrown;
    },
  });
}

function revoked() {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  return proxy;
}

const keyed = organization({}, { [KEY_A]: leaf() });
const BAD_CALLS = [
  ["bad-settings", undefined],
  ["bad-settings", revoked()],
  ["bad-settings", throwing(question(), "settings")],
  ["bad-settings", question({ settings: organization({ lab: throwing(leaf(), "limit") }) })],
  ["bad-leaf", question({ settings: organization({ lab: leaf({ limit: 1n }) }) })],
  ["bad-leaf", question({ settings: organization({ lab: leaf({ reset: revoked() }) }) })],
  ["bad-leaf", question({ settings: organization({ lab: leaf({ timeZone: "x".repeat(1e6) }) }) })],
  ["bad-lineages", question({ settings: keyed, lineages: [throwing([0], 0)] })],
  ["bad-lineages", question({ settings: keyed, lineages: [[Symbol("id")]] })],
  ["bad-subject", question({ subject: throwing({}, "account", ["bad-time", "x", "y"]) })],
  ["bad-time", throwing(question(), "now", undefined)],
  ["bad-records", question({ records: revoked() })],
  ["bad-record", question({ records: [used(1), throwing(used(1), "output", revoked())] })],
  ["bad-record", question({ records: [revoked()] })],
  ["bad-record", question({ records: Array(2) })],
  ["bad-record", question({ records: [unknown(1), used({ valueOf: () => 1 })] })],
  ["bad-time", question({ records: [used(1, { at: "é".repeat(5000) })] })],
];

test("after 100,000 bad calls the next good one is right, and memory has not grown", () => {
  const ledger = new Ledger();
  const makeBadCalls = (calls) => {
    for (let call = 0; call < calls; call++) {
      const [error, input] = BAD_CALLS[call % BAD_CALLS.length];
      assert.deepEqual(
        outcome(() => mayLaunch(input)),
        { error },
      );
      if (error === "bad-record")
        assert.throws(() => ledger.append(input.records), { code: error });
    }
  };
  makeBadCalls(100);
  const before = [instances.length, wasmBytes()];
  makeBadCalls(100_000);
  assert.equal(count([used(7)]), 7);
  assert.deepEqual([instances.length, wasmBytes(), ledger.size], [...before, 0]);
});

test("wasm memory is flat for arrays of any length", () => {
  const input = workload({ records: 200_000, unknownShare: 0.3, hours: 1 });
  report({ ...input, records: input.records.slice(0, 1000) });
  const before = wasmBytes();
  assert.ok(report(input)[0].unknownTurns > 10_000);
  assert.equal(wasmBytes(), before);
});

test("a ledger takes at most 64 bytes a known record", () => {
  const { records } = workload({ records: 200_000, unknownShare: 0 });
  const before = wasmBytes();
  const ledger = new Ledger();
  ledger.append(records);
  assert.ok(wasmBytes() - before <= 64 * ledger.size);
  ledger.dispose();
});

test("a getter that calls back in disturbs neither call", () => {
  const nested = {
    ...used(0),
    get input() {
      const settings = organization({ other: leaf() });
      return report(
        question({ settings, subject: undefined, records: [used(4, { account: "other" })] }),
      )[0].count;
    },
  };
  assert.equal(count([used(1), nested, used(2)]), 7);
});

test("a ledger disposed by one of its own records takes no other ledger with it", () => {
  const [doomed, other] = [new Ledger(), new Ledger()];
  const record = Object.defineProperty(used(1), "known", { get: () => doomed.dispose() });
  assert.throws(() => doomed.append([record]), { code: "bad-records" });
  assert.equal(other.size, 0);
});

test("a throw through wasm fails the call and its ledgers, and the next call works", (t) => {
  const ledger = new Ledger();
  const before = instances.length;
  const stringify = t.mock.method(JSON, "stringify", () => assert.fail("from beneath wasm"));
  const failed = outcome(() => new Ledger().append([unknown(1)]));
  stringify.mock.restore();

  assert.deepEqual(failed, { error: "internal-error" });
  assert.equal(count([used(7)]), 7);
  assert.equal(instances.length, before + 1);
  assert.throws(() => count(ledger), { code: "bad-records", message: /lost/ });
  ledger.dispose();
});
