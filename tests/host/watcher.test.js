import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { pollSettledAfterTick } from "daily-quota/host";
import { used } from "../support/fixtures.js";
import { CLAUDE, host } from "../support/host.js";

const PI = { harness: "pi" };

/** Watches two launches with every timer mocked. */
function watching(t, options, watchOptions) {
  t.mock.timers.enable();
  const { limits, logged } = host({ records: [used(100)] }, options);
  const stopped = [];
  const watcher = limits.watch({
    everyMs: 1000,
    running: async () => [CLAUDE, PI],
    onStop: (launch, { code }) => stopped.push([launch, code]),
    ...watchOptions,
  });
  const poll = (deadlineMs = 5000) => {
    t.mock.timers.tick(1000);
    return pollSettledAfterTick(watcher, { deadlineMs });
  };
  return { watcher, poll, stopped, logged };
}

test("with every timer mocked, the barrier waits for a poll that does real I/O", async (t) => {
  const records = t.mock.fn(() => readFile("package.json").then(() => [used(100)]));
  const { poll, stopped } = watching(t, { records });
  await poll();
  assert.deepEqual(stopped, [[CLAUDE, "quota_exceeded"]]);
  assert.equal(records.mock.callCount(), 1);
});

test("the barrier rejects at its deadline, polls never overlap, and a hung one stops all", async (t) => {
  const records = t.mock.fn(() => new Promise(() => {}));
  const { poll, stopped } = watching(t, { records, timeoutMs: 2500 });
  for (const _ of [1, 2, 3]) await assert.rejects(poll(10), { code: "timeout" });
  await poll();
  assert.equal(records.mock.callCount(), 1);
  assert.deepEqual(stopped, [
    [CLAUDE, "check_failed"],
    [PI, "check_failed"],
  ]);
});

test("a failing onStop is logged, and holds up no other launch and no later poll", async (t) => {
  const onStop = t.mock.fn(() => assert.fail("cannot kill"));
  const { poll, logged } = watching(t, {}, { onStop, running: () => [CLAUDE, CLAUDE] });
  await poll();
  await poll();
  assert.equal(onStop.mock.callCount(), 4);
  assert.match(logged[3], /cannot kill/);
});

test("a closed watcher stops nothing, even in mid-poll", async (t) => {
  const { watcher, poll, stopped } = watching(t);
  const settled = poll();
  watcher.close();
  await settled;
  await poll();
  assert.deepEqual(stopped, []);
});

test("an interval that is no time at all is refused", () => {
  assert.throws(() => host().limits.watch({}), { code: "bad-setup" });
});
