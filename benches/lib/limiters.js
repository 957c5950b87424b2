import { join } from "node:path";
import Database from "better-sqlite3";
import { RateLimiterMemory, RateLimiterSQLite } from "rate-limiter-flexible";
import { temporaryFolder } from "../../tests/support/folder.js";

const COUNTS = ["calls", "writes", "rows"];

/** The three ceilings that a write spends from. */
export const policyWith = (limit) => ({
  name: "bench",
  reset: "00:00",
  timeZone: "America/Los_Angeles",
  ceilings: COUNTS.map((counts) => ({ name: counts, counts, limit })),
});

/**
 * The same three in rate-limiter-flexible. `create` makes one limiter from its options. Its
 * `RateLimiterUnion` is slower, and cannot take a batch's size from one limiter alone.
 */
export async function limitersWith(limit, create) {
  const limiters = [];
  for (const keyPrefix of COUNTS) {
    limiters.push(await create({ keyPrefix, points: limit, duration: 86_400 }));
  }
  const [calls, writes, changed] = limiters;
  return (user, rows) =>
    Promise.all([calls.consume(user), writes.consume(user), changed.consume(user, rows)]);
}

export const memoryLimiter = (options) => new RateLimiterMemory(options);

export const sqliteLimiter = (storeClient) => (options) =>
  new Promise((resolve) => {
    const own = { storeClient, storeType: "better-sqlite3", tableName: options.keyPrefix };
    const limiter = new RateLimiterSQLite({ ...options, ...own }, () => resolve(limiter));
  });

export function database(synchronous = "NORMAL") {
  const db = new Database(join(temporaryFolder(), "counters.db"));
  return db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = ${synchronous}`);
}
