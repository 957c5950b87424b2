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
  const { charge = ceilings.charge } = options;
  const ours = (user, rows) => charge({ user, tool: "save", write: true, rows });
  const theirs = isRefused ? (user, rows) => consume(user, rows).catch(() => {}) : consume;
  // Each user has another count, and each call another size, so no two refusals in a row are alike.
  const least = isRefused ? 1001 : 1;
  if (isRefused) {
    for (const fill of [ours, theirs])
      await Promise.all(names.map((user, at) => fill(user, 1000 + at)));
  }
  const side = (spend) => {
    let next = 0;
    const lane = async () => {
      for (let call = 0; call < calls; call++)
        await spend(names[next++ % users], least + (next % 7));
    };
    return () => Promise.all(Array.from({ length: inFlight }, lane));
  };
  const times = await race(side(ours), side(theirs), { per: inFlight * calls, millis: 150 });
  assert.equal((await ours(names[0], least)).code, isRefused ? "quota_exceeded" : undefined);
  ratioRow(work, times, target);
}

/** The least that any charge does: it reads the clock, finds its user, and answers by a promise. */
const known = new Map();
const bareCharge = async ({ user, rows }) => ({
  at: Date.now(),
  rows: known.getOrInsert(user, rows),
});

heading("A write call's three ceilings, 1,000 users", "rate-limiter-flexible");
await compare("memory", memoryStore(), memoryLimiter, 5);
await compare("memory, 200,000 users", memoryStore(), memoryLimiter, 5, { users: 200_000 });
await compare("memory, varied refusals", memoryStore(), memoryLimiter, 2, { isRefused: true });
await compare("the floor in memory", memoryStore(), memoryLimiter, undefined, {
  charge: bareCharge,
});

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

/** Charges each user, grants them more, and gives the listing of the top ones. */
async function crowd(store, users) {
  const policy = { ...policyWith(100), name: `${users} users` };
  const ceilings = createCeilings({ policy, store, timeoutMs: 60_000 });
  const one = async (user, at) => {
    await ceilings.charge({ user, tool: "save", write: true, rows: at % 100 });
    await ceilings.grant(user, { ceiling: "rows", amount: 1 });
  };
  await Promise.all(Array.from({ length: users }, (_, at) => one(`user-${at}`, at)));
  return () => ceilings.top({ ceiling: "rows" });
}

/** One call under ceilings of every window, each with its own tier. */
function wide(count) {
  const per = (at) => ["hour", "day", "week", "month"][at % 4];
  const ceilings = Array.from({ length: count }, (_, at) => {
    return { name: `c${at}`, counts: "calls", per: per(at), limit: 1, tiers: { [at]: 1e12 } };
  });
  const { charge } = createCeilings({
    policy: { ...policyWith(), ceilings },
    store: memoryStore(),
  });
  return () => charge({ user: "ada", tool: "read", write: false, tier: "7" });
}

heading("Growth of ceilings", "ten times as many");
for (const [name, store, users] of [
  ["memory", memoryStore(), 10_000],
  ["SQLite", sqliteStore(database()), 1000],
  ["Redis", redisStore(redis), 1000],
]) {
  const sides = [await crowd(store, users), await crowd(store, 10 * users)];
  const work = `top of ${users.toLocaleString("en-US")} users with grants, ${name}`;
  ratioRow(work, await race(...sides, { rounds: 3 }));
}
ratioRow(
  "a refusal under 100 ceilings with tiers",
  await race(wide(100), wide(1000), { rounds: 3 }),
);

for (const client of [ioredis, pipelining]) client.disconnect();
redis.destroy();
await server.stop();
