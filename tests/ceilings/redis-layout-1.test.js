// Counters that layout 1 stored, and a process that still runs on it.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { MIDNIGHT, meter, passed, policy, repeat } from "../support/ceilings.js";
import { startCluster, startRedis } from "../support/redis.js";
import { DRIVERS } from "../support/stores.js";

const [redis, cluster] = await Promise.all([startRedis(), startCluster(1)]);
after(() => Promise.all([redis.stop(), cluster.stop()]));

for (const [name, driver, server] of [
  ["one server", "redis", redis],
  ["a cluster", "ioredis cluster", cluster.nodes[0]],
  ["a cluster behind one address", "ioredis", cluster.nodes[0]],
]) {
  describe(name, () => {
    async function upgraded(t, fields) {
      const own = { ...policy({ calls: 10 }, `${name}: ${t.name}`), ...fields };
      const day = `daily-quota:v1:${encodeURIComponent(own.name)}:${Date.parse(MIDNIGHT)}`;
      server.command("hset", `${day}:ada`, "used:calls", 7, "used:rows", 40, "settled:1", 1);
      const { store, close } = await DRIVERS[driver](server.port);
      t.after(close);
      // Each of layout 1's scripts starts by reading the user's hash.
      const oldRead = (user) => server.command("hmget", `${day}:${user}`, "used:calls");
      return { ...meter({ store, policy: own, timeoutMs: 30_000 }), day, oldRead };
    }

    test("its counts are read, and left to the old process until the user is charged", async (t) => {
      const { counts, ceilings, read, oldRead, day } = await upgraded(t);
      assert.deepEqual(await counts(), [0, 7, 0, 40]);
      assert.deepEqual(await ceilings.top({ ceiling: "rows" }), [{ user: "ada", used: 40 }]);
      assert.equal(server.command("hincrby", `${day}:ada`, "used:calls", 1), "8");

      assert.equal(passed(await Promise.all(Array.from({ length: 9 }, () => read()))), 2);
      await read("read", "bo");
      for (const user of ["ada", "bo"]) assert.match(oldRead(user), /^WRONGTYPE/);
      await ceilings.reset("ada");
      assert.deepEqual(await counts(), [0, 0, 0, 0]);
    });

    test("a spent user stays spent if the schedule changes with the upgrade", async (t) => {
      const { read, ceilings, oldRead } = await upgraded(t, { timeZone: "Europe/Paris" });
      // This waits for the whole scan, however slow the machine is.
      while ((await ceilings.usage("ada"))[1].used === 0);
      assert.equal(passed(await repeat(9, read)), 3);
      assert.match(oldRead("ada"), /^WRONGTYPE/);
    });
  });
}
