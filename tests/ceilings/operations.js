// Part of the behaviour suite: tiers, grants and the top users.

import assert from "node:assert/strict";
import { test } from "node:test";
import { MIDNIGHT, passed, repeat } from "../support/ceilings.js";

export function operations(open) {
  test("a tier has its own limit over the same count, and any other has `limit`", async (t) => {
    const tiers = { pro: 4, banned: 0 };
    const { ceilings } = open(
      t,
      {},
      { ceilings: [{ name: "a", limit: 2, counts: "calls", tiers }] },
    );
    const counts = [];
    for (const tier of ["banned", "constructor", undefined, "pro"]) {
      const call = { user: "ada", tool: "read", write: false, tier };
      counts.push(passed(await repeat(3, () => ceilings.charge(call))));
    }
    assert.deepEqual(counts, [0, 2, 0, 2]);
    assert.equal((await ceilings.usage("ada", { tier: "pro" }))[0].limit, 4);
    assert.match(await ceilings.advisory("ada", { tier: "pro" }), /^4 of today's 4 /);
  });

  test("grants add up for one user and ceiling, and lapse at its reset or the user's", async (t) => {
    const { ceilings, write, clock } = open(t, { rows: 10 });
    const grant = (amount) => open(t).ceilings.grant("ada", { ceiling: "rows", amount });
    await Promise.all([grant(5), grant(15)]);
    assert.equal((await write(24)).advisory, null);
    assert.match((await write(6)).advisory, /^30 of today's 30 changed records/);
    assert.deepEqual([(await write(1)).remaining, (await write(11, "bo")).remaining], [0, 10]);
    const rows = { name: "rows", used: 30, limit: 30, extra: 20, resetsAt: MIDNIGHT };
    assert.deepEqual((await ceilings.usage("ada"))[3], rows);

    await ceilings.reset("ada");
    assert.equal((await write(11)).remaining, 10);
    await grant(5);
    clock.now = MIDNIGHT;
    assert.equal((await write(11)).remaining, 10);
  });

  test("the top users come by their whole count, under their own names", async (t) => {
    const [{ ceilings, write, read }, changed] = [open(t), open(t, {}, { reset: "03:00" })];
    const odd = "{a}:*\ud800\0é";
    await Promise.all([
      write(5, "bo"),
      write(7, odd),
      write(4),
      changed.write(4),
      read("read", "cy"),
    ]);
    await Promise.all(Array.from({ length: 12 }, (_, at) => write(1, `user ${at}`)));
    assert.deepEqual(await ceilings.top({ ceiling: "rows", count: 3 }), [
      { user: "ada", used: 8 },
      { user: odd, used: 7 },
      { user: "bo", used: 5 },
    ]);
    assert.equal((await ceilings.top({ ceiling: "rows" })).length, 10);
    assert.equal((await ceilings.top({ ceiling: "rows", count: 99 })).length, 15);
    assert.deepEqual(await ceilings.top({ ceiling: "search" }), []);
  });

  test("a grant or a list with a slip in it is refused", async (t) => {
    const { ceilings } = open(t);
    for (const [path, asking] of [
      ["ceiling", () => ceilings.grant("ada", { ceiling: "row", amount: 1 })],
      ["amount", () => ceilings.grant("ada", { ceiling: "rows", amount: -1 })],
      ["user", () => ceilings.grant("", { ceiling: "rows", amount: 1 })],
      ["ceiling", () => ceilings.top()],
      ["count", () => ceilings.top({ ceiling: "rows", count: 1.5 })],
    ]) {
      await assert.rejects(asking, { code: "bad-call", path });
    }
  });
}
