import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { KEY_A, leaf, NOW, organization, unknown, used } from "../support/fixtures.js";
import { instances, wasmBytes } from "../support/memory.js";

const { history, Ledger, mayLaunch, report } = await import("daily-quota");

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

const MINUTE = 60_000;
const lineages = [[KEY_A]];
const subject = { account: "lab", modelKeyId: KEY_A };

test("a million mixed calls, appends and prunes hold memory flat", () => {
  const ledger = new Ledger();
  let now = Date.parse(NOW);
  let settings;
  const ask = (call, fields) =>
    call({ settings, subject, lineages, records: ledger, now, ...fields });

  /** Five calls, and a minute of an organization whose accounts and limits keep changing. */
  function step(turn) {
    now += MINUTE;
    const at = new Date(now);
    if (turn % 50 === 0)
      settings = organization({ lab: leaf({ limit: turn }) }, { [KEY_A]: leaf() });
    const passing = used(1, { at, account: `guest-${turn}` });
    ledger.append([
      used(1, { at, modelKeyId: KEY_A }),
      turn % 20 ? passing : unknown(turn, { at }),
    ]);
    ask(mayLaunch);
    ask(report, { records: [passing] });
    ask(turn % 10 ? report : history, { days: 1 });
    if (turn % 60 === 0) ledger.prune(now - 48 * 60 * MINUTE);
    else if (turn % 60 === 1) assert.throws(() => ask(report, { records: [turn] }));
    else ask(mayLaunch, { records: [] });
  }

  const [warm, after] = [0, 100_000].map((first) => {
    for (let turn = first; turn < first + 100_000; turn++) step(turn);
    collectGarbage();
    return { wasm: wasmBytes(), heap: process.memoryUsage().heapUsed };
  });
  assert.deepEqual([after.wasm, instances.length], [warm.wasm, 1]);
  assert.ok(after.heap - warm.heap < 1e6, `the heap grew by ${after.heap - warm.heap} bytes`);
  const [{ count, dayStart }] = ask(report);
  assert.equal(count, (now - Date.parse(dayStart)) / MINUTE + 1);
});
