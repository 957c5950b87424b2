import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createCeilings, memoryStore, redisStore, sqliteStore } from "daily-quota/ceilings";
import Redis from "ioredis";
import { RateLimiterRedis } from "rate-limiter-flexible";
import { createClient } from "redis";
import { startRedis } from "../tests/support/redis.js";
import {
  database,
  limitersWith,
  memoryLimiter,
  policyWith,
  sqliteLimiter,
} from "./lib/limiters.js";
import { heading, race, ratioRow, sizeRow } from "./lib/measure.js";

async function compare(work, store, create, target, options = {}) {
  const { inFlight = 1, users = 1000, isRefused = false, calls = 64 } = options;
  const limit = isRefused ? 2000 : 1e12;
  const ceilings = createCeilings({ policy: policyWith(limit), store });
  const consume = await limitersWith(limit, create);
  const names = Array.from({ length: users }, (_, index) => `user-${index}`);
  const ours = (user, rows) => ceilings.charge({ user, tool: "save", write: true, rows });
  const theirs = isRefused ? (user, rows) => consume(user, rows).catch(() => {}) : consume;
  // Each user has another count, and each call another size, so no two refusals in a row are alike.
  const least = isRefused ? 1001 : 1;
  if (isRefused) {
    for (const charge of [ours, theirs])
      await Promise.all(names.map((user, at) => charge(user, 1000 + at)));
  }
  const side = (charge) => {
    let next = 0;
    const lane = async () => {
      for (let call = 0; call < calls; call++)
        await charge(names[next++ % users], least + (next % 7));
    };
    return () => Promise.all(Array.from({ length: inFlight }, lane));
  };
  const times = await race(side(ours), side(theirs), { per: inFlight * calls, millis: 150 });
  assert.equal((await ours(names[0], least)).code, isRefused ? "quota_exceeded" : undefined);
  ratioRow(work, times, target);
}

heading("A write call's three ceilings, 1,000 users", "rate-limiter-flexible");
await compare("memory", memoryStore(), memoryLimiter, 5);
await compare("memory, 200,000 users", memoryStore(), memoryLimiter, 5, { users: 200_000 });
await compare("memory, varied refusals", memoryStore(), memoryLimiter, 2, { isRefused: true });

for (const synchronous of ["NORMAL", "FULL"]) {
  const [store, create] = [
    sqliteStore(database(synchronous)),
    sqliteLimiter(database(synchronous)),
  ];
  await compare(`SQLite, WAL, synchronous ${synchronous}`, store, create, 3, { calls: 8 });
}

const server = await startRedis();
const ioredis = new Redis(server.port, "127.0.0.1");
// Those of its users who have many calls in flight let ioredis gather them.
const pipelining = new Redis(server.port, "127.0.0.1", { enableAutoPipelining: true });
const redis = await createClient({ socket: { host: "127.0.0.1", port: server.port } }).connect();
for (const [name, storeClient] of Object.entries({ ioredis, redis })) {
  const useRedisPackage = storeClient === redis;
  for (const inFlight of [1, 64]) {
    const theirs = inFlight > 1 && !useRedisPackage ? pipelining : storeClient;
    const create = (options) =>
      new RateLimiterRedis({ ...options, storeClient: theirs, useRedisPackage });
    const work = `Redis by ${name}, ${inFlight} in flight`;
    await compare(work, redisStore(storeClient), create, inFlight > 1 ? 2 : undefined, {
      inFlight,
      calls: 16,
    });
  }
}
const charge = createCeilings({ policy: policyWith(1e12), store: redisStore(redis) }).charge;
const floor = await race(
  () => charge({ user: "any", tool: "save", write: true, rows: 1 }),
  () => redis.ping(),
);
ratioRow("Redis, 1 in flight, against a bare PING", floor);
ioredis.disconnect();
pipelining.disconnect();
redis.destroy();
await server.stop();

const MILLION_USERS = `
  import { createCeilings, memoryStore } from "daily-quota/ceilings";
  let now = Date.now();
  const policy = ${JSON.stringify(policyWith(100))};
  const ceilings = createCeilings({ policy, store: memoryStore(), now: () => now });
  const charge = (user) => ceilings.charge({ user, tool: "save", write: true, rows: 1 });
  const held = () => (gc(), process.memoryUsage().heapUsed / 1e6);
  const before = held();
  for (let user = 0; user < 1e6; user++) await charge(crypto.randomUUID().toUpperCase());
  const full = held();
  // The rest of the day passes on both clocks. A leap of one alone would drop nothing.
  const rest = Date.parse((await ceilings.usage("any"))[0].resetsAt) - now;
  const steady = performance.now() + rest;
  performance.now = () => steady;
  now += rest;
  await charge("any");
  console.log(JSON.stringify([full - before, held() - before]));`;
const flags = ["--expose-gc", "--input-type=module", "-e", MILLION_USERS];
const [full, afterReset] = JSON.parse(execFileSync(process.execPath, flags));
sizeRow("memory, a million users", full, 200, "MB");
sizeRow("the same, after the reset", afterReset, 2, "MB");
