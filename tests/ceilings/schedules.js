// Part of the behaviour suite: windows, changed schedules and wrong clocks.

import assert from "node:assert/strict";
import { test } from "node:test";
import { MIDNIGHT, MORNING, passed, repeat } from "../support/ceilings.js";

const hoursOn = (hours) => Date.parse(MORNING) + hours * 3_600_000;
const calls = (per, limit, more) => ({ name: per, per, limit, counts: "calls", ...more });

export function schedules(open) {
  test("a changed reset or zone frees nothing until the reset that was charged under", async (t) => {
    const old = open(t, { calls: 5 });
    await repeat(5, old.read);
    for (const change of [{ reset: "00:01" }, { reset: "23:00" }, { timeZone: "Asia/Tokyo" }]) {
      const { read, clock, ceilings } = open(t, { calls: 5 }, change);
      clock.now = Date.parse(MIDNIGHT) - 1;
      const [{ code, resetsAt }, [, usage]] = [await read(), await ceilings.usage("ada")];
      assert.deepEqual([code, resetsAt], ["quota_exceeded", MIDNIGHT]);
      assert.deepEqual(usage, { name: "calls", used: 5, limit: 5, resetsAt: MIDNIGHT });
      clock.now = MIDNIGHT;
      assert.equal((await ceilings.usage("ada"))[1].used, 0);
    }
  });

  test("replicas with two schedules share one allowance, which returns in parts", async (t) => {
    const [old, changed] = [open(t), open(t, {}, { reset: "02:00" })];
    const answers = await repeat(6, async () => [await old.write(50), await changed.write(150)]);
    assert.equal(passed(answers.flat()), 10);
    assert.equal((await old.write(250)).resetsAt, MIDNIGHT);
    const large = await old.write(251);
    assert.equal(large.resetsAt, "2026-06-11T09:00:00.000Z");
    assert.match(large.message, /The limit resets at 02:00 Pacific\./);
    await changed.ceilings.reset("ada");
    assert.deepEqual(await old.counts(), [0, 0, 0, 0]);
  });

  test("a new `per` starts from zero", async (t) => {
    const named = (per) => open(t, {}, { ceilings: [calls(per, 1, { name: "calls" })] });
    assert.equal(passed([await named("day").read(), await named("hour").read()]), 2);
  });

  test("a clock that is ahead, or leaps and comes back, erases nothing", async (t) => {
    const ceilings = [calls("hour", 2), calls("day", 2)];
    const [right, wrong] = [open(t, {}, { ceilings }), open(t, {}, { ceilings })];
    await repeat(2, right.read);
    for (const hours of [8, 15, 20, 24, 28, 32, 36, 40, 44]) {
      for (const { clock, counts, read } of [wrong, right]) {
        clock.now = hoursOn(hours);
        await counts("bo");
        await read("read", `user ${hours}`);
      }
    }
    for (let days = 3; days < 400; days += 30) {
      wrong.clock.now = hoursOn(24 * days);
      await wrong.counts("bo");
    }
    right.clock.now = MORNING;
    assert.deepEqual([(await right.read()).code, await right.counts()], ["quota_exceeded", [2, 2]]);
  });

  test("an hour, a week and a month are charged together, and reset apart", async (t) => {
    const ceilings = [calls("hour", 2), calls("week", 3, { on: "friday" }), calls("month", 4)];
    const { read, clock, counts } = open(t, {}, { ceilings });
    const refusals = [];
    for (const hours of [0, 1, 48]) {
      clock.now = hoursOn(hours);
      const { ceiling, resetsAt } = (await repeat(3, read)).at(-1);
      refusals.push([ceiling, resetsAt, await counts()]);
    }
    assert.deepEqual(refusals, [
      ["hour", "2026-06-10T19:00:00.000Z", [2, 2, 2]],
      ["week", "2026-06-12T07:00:00.000Z", [1, 3, 3]],
      ["month", "2026-07-01T07:00:00.000Z", [1, 1, 4]],
    ]);
  });

  test("a settle after the hour corrects that hour, and the month that goes on", async (t) => {
    const ceilings = ["hour", "month"].map((per) => calls(per, 100, { counts: "rows" }));
    const { write, clock, counts } = open(t, {}, { ceilings });
    const early = await write(50);
    clock.now = hoursOn(1);
    await write(7);
    await early.settle({ rows: 10 });
    assert.deepEqual(await counts(), [7, 17]);
  });
}
