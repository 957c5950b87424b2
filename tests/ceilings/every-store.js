import { join } from "node:path";
import { after, before, describe } from "node:test";
import { memoryStore } from "daily-quota/ceilings";
import { meter, policy } from "../support/ceilings.js";
import { temporaryFolder } from "../support/folder.js";
import { startCluster, startRedis } from "../support/redis.js";
import { DRIVERS } from "../support/stores.js";

/** Declares the same tests for each store. `open` gives a meter on a policy of the test's own. */
export async function onEveryStore(declare) {
  const [redis, cluster] = await Promise.all([startRedis(), startCluster()]);
  after(() => Promise.all([redis.stop(), cluster.stop()]));
  const places = {
    memory: undefined,
    "better-sqlite3": join(temporaryFolder(), "counts.db"),
    "node:sqlite": join(temporaryFolder(), "counts.db"),
    redis: redis.port,
    ioredis: redis.port,
    "redis cluster": cluster.port,
    "ioredis cluster": cluster.port,
  };

  for (const [driver, place] of Object.entries(places)) {
    describe(driver, () => {
      const opened = { store: memoryStore(), close() {} };
      before(async () => {
        if (place) Object.assign(opened, await DRIVERS[driver](place));
        // One driver is tried with SQLite's default journal, and one with WAL.
        if (driver === "node:sqlite") opened.handle.exec("PRAGMA journal_mode = WAL");
      });
      after(() => opened.close());
      const nameOf = (t) => `${driver}: ${t.name}`;
      const open = (t, limits, fields) => {
        const own = { ...policy(limits, nameOf(t)), ...fields };
        return meter({ store: opened.store, policy: own, timeoutMs: 30_000 });
      };
      declare({ driver, place, opened, nameOf, open });
    });
  }
}
