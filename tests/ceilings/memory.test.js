import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryStore } from "daily-quota/ceilings";
import { MIDNIGHT, MORNING, meter } from "../support/ceilings.js";

const DAY = 86_400_000;

/** Makes the steady clock run on by `millis`. */
function letPass(t, millis) {
  const later = performance.now() + millis;
  t.mock.method(performance, "now", () => later);
}

async function crowded() {
  const store = memoryStore();
  const [ahead, behind] = [meter({ store }), meter({ store })];
  const late = await behind.write(5);
  for (let user = 0; user < 10_000; user++) await ahead.read("read", `user-${user}`);
  ahead.clock.now = MIDNIGHT;
  return { ahead, behind, late };
}

test("a past day is dropped once its time has really passed", async (t) => {
  const { clock, read, counts } = meter();
  await read();
  letPass(t, DAY);
  clock.now = Date.parse(MORNING) + DAY;
  await read();
  clock.now = MORNING;
  assert.deepEqual(await counts(), [0, 0, 0, 0]);
});

test("under a simulated clock, a day is dropped once seven later ones have been charged", async () => {
  const { clock, read, counts } = meter();
  const countsAfter = async (days) => {
    for (const day of days) {
      clock.now = Date.parse(MORNING) + day * DAY;
      await read();
    }
    clock.now = MORNING;
    return (await counts())[1];
  };
  assert.deepEqual([await countsAfter([0, 1, 2, 3, 4, 5, 6, 7]), await countsAfter([8])], [1, 0]);
});

test("a large day outlasts a leap of the clock", async () => {
  const { ahead, behind } = await crowded();
  await ahead.write(1);
  assert.deepEqual(await behind.counts(), [0, 1, 1, 5]);
});

test("a large day is dropped at its real reset, and a clock behind it fails closed", async (t) => {
  const { ahead, behind, late } = await crowded();
  letPass(t, Date.parse(MIDNIGHT) - Date.parse(MORNING));
  await ahead.write(1);
  await late.settle({ rows: 9 });
  assert.equal((await behind.write()).code, "check_failed");
  assert.deepEqual(await ahead.counts(), [0, 1, 1, 1]);
});
