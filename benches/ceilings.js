import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createCeilings, memoryStore, redisStore, sqliteStore } from "daily-quota/ceilings";
import Redis from "ioredis";
import { RateLimiterRedis } from "rate-limiter-flexible";
import { createClient } from "redis";
import { startRedis } from "../tests/support/redis.js";
import { database, memoryLimiter, policyWith, sqliteLimiter, unionWith } from "./lib/limiters.js";
import { heading, race, ratioRow, sizeRow } from "./lib/measure.js";

async function compare(work, store, create, options = {}) {
  const { inFlight = 1, users = 1000, limit = 1e12, calls = 64 } = options;
  const ceilings = createCeilings({ policy: policyWith(limit), store });
  const union = await unionWith(limit, create);
  const names = Array.from({ length: users }, (_, index) => `user-${index}`);
  const side = (charge) => {
    let next = 0;
    const lane = async () => {
      for (let call = 0; call < calls; call++) await charge(names[next++ % users]);
    };
    return () => Promise.all(Array.from({ length: inFlight }, lane));
  };
  const ours = (user) => ceilings.charge({ user, tool: "save", write: true, rows: 1 });
  const theirs = (user) => union.consume(user);
  const refusable = limit === 1e12 ? theirs : (user) => theirs(user).catch(() => {});
  const times = await race(side(ours), side(refusable), { per: inFlight * calls, millis: 200 });
  assert.ok((await ceilings.usage(names[0]))[2].used > 0);
  ratioRow(work, times, 2);
}

heading("A write call's three ceilings, 1,000 users", "rate-limiter-flexible");
await compare("memory", memoryStore(), memoryLimiter);
await compare("memory, 200,000 users", memoryStore(), memoryLimiter, { users: 200_000 });
await compare("memory, the same refusal over and over", memoryStore(), memoryLimiter, { limit: 1 });

for (const synchronous of ["NORMAL", "FULL"]) {
  const [store, create] = [
    sqliteStore(database(synchronous)),
    sqliteLimiter(database(synchronous)),
  ];
  await compare(`SQLite, WAL, synchronous ${synchronous}`, store, create, { calls: 8 });
}

const server = await startRedis();
const ioredis = new Redis(server.port, "127.0.0.1");
const redis = await createClient({ socket: { host: "127.0.0.1", port: server.port } }).connect();
for (const [name, storeClient] of Object.entries({ ioredis, redis })) {
  const useRedisPackage = storeClient === redis;
  const create = (options) => new RateLimiterRedis({ ...options, storeClient, useRedisPackage });
  for (const inFlight of [1, 64]) {
    const work = `Redis by ${name}, ${inFlight} in flight`;
    await compare(work, redisStore(storeClient), create, { inFlight, calls: 16 });
  }
}
const charge = createCeilings({ policy: policyWith(1e12), store: redisStore(redis) }).charge;
const floor = await race(
  () => charge({ user: "any", tool: "save", write: true, rows: 1 }),
  () => redis.ping(),
);
ratioRow("Redis, 1 in flight, against a bare PING", floor);
ioredis.disconnect();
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
  now = Date.parse((await ceilings.usage("any"))[0].resetsAt);
  await charge("any");
  console.log(JSON.stringify([full - before, held() - before]));`;
const flags = ["--expose-gc", "--input-type=module", "-e", MILLION_USERS];
const [full, afterReset] = JSON.parse(execFileSync(process.execPath, flags));
sizeRow("memory, a million users", full, 200, "MB");
sizeRow("the same, after the reset", afterReset, 2, "MB");
