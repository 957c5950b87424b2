import { QuotaError } from "../core/error.js";
import { exact, unexpected } from "../core/given.js";
import { type Counters, type CountersOf, GRACE_MS, type Store } from "./store.js";

/** A connected client or cluster of `redis` or `ioredis`. */
export interface RedisClient {
  eval(script: string, ...rest: never[]): Promise<unknown>;
}

interface AnyClient {
  eval(script: string, ...rest: unknown[]): Promise<unknown>;
  defineCommand?: unknown;
  isReady?: boolean;
  status?: string;
}

const PREFIX = "daily-quota:v1";

// A Lua error rolls nothing back, so each script reads and checks all before its one write.
// ARGV[1] is JSON: [time to live, fields, limits]. ARGV[2] is the amounts.
const READ = `
local day, amounts = cjson.decode(ARGV[1]), cjson.decode(ARGV[2])
local counts, writes, isNew = redis.call('HMGET', KEYS[1], unpack(day[2])), {}, true
for i = 1, #counts do
  if counts[i] then counts[i], isNew = counts[i] + 0, false else counts[i] = 0 end
end`;

const WRITE = `
for i, amount in ipairs(amounts) do
  if amount ~= 0 then
    counts[i] = math.min(math.max(counts[i] + amount, 0), 2 ^ 53 - 1)
    writes[#writes + 1] = day[2][i]
    writes[#writes + 1] = counts[i]
  end
end
if #writes > 0 then
  redis.call('HSET', KEYS[1], unpack(writes))
  if isNew then redis.call('PEXPIRE', KEYS[1], day[1]) end
end`;

const ADD = `${READ}
for i, amount in ipairs(amounts) do
  if amount ~= 0 and amount > day[3][i] - counts[i] then return {0, unpack(counts)} end
end${WRITE}
return {1, unpack(counts)}`;

// ioredis sends a command again after a reconnect if it had no answer.
const CORRECT = `${READ}
if redis.call('HEXISTS', KEYS[1], ARGV[3]) == 1 then return end
writes = {ARGV[3], 1}${WRITE}`;

// The marks of past corrections stay, so that a resent one still changes nothing.
const CLEAR = `
for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
  if field:sub(1, 5) == 'used:' then redis.call('HDEL', KEYS[1], field) end
end`;

/** Counters in Redis, for several machines. A charge is one script on one key. */
export function redisStore(client: RedisClient): Store {
  const redis = client as AnyClient;
  if (typeof redis?.eval !== "function") {
    throw unexpected("bad-setup", "client", client, "a client of redis or ioredis");
  }
  const isIoredis = "defineCommand" in redis;

  function run(script: string, key: string, ...values: string[]): Promise<unknown> {
    // The client would queue it, and every call refused in an outage would spend when it ends.
    if (redis.isReady === false || redis.status === "reconnecting") {
      throw new QuotaError("bad-store", "Redis", "is not connected");
    }
    return isIoredis
      ? redis.eval(script, 1, key, ...values)
      : redis.eval(script, { keys: [key], arguments: values });
  }

  function open({ policy, ceilings, start, resetsAt }: CountersOf): Counters {
    // Encoding keeps colons from joining two names, and braces from choosing a cluster slot.
    const prefix = `${PREFIX}:${encodeURIComponent(policy)}:${resetsAt}:`;
    const keyOf = (user: string) => prefix + encodeURIComponent(exact(user));
    // A time to live needs no agreement between this machine's clock and the server's.
    const day = JSON.stringify([
      resetsAt - start + GRACE_MS,
      ceilings.map(({ name }) => `used:${name}`),
      ceilings.map(({ limit }) => limit),
    ]);
    return {
      async add(user, amounts) {
        const reply = (await run(ADD, keyOf(user), day, `[${amounts}]`)) as unknown[];
        const [isAdded, ...counts] = reply.map(Number);
        return { isAdded: isAdded === 1, counts };
      },
      correct: (user, amounts, id) =>
        run(CORRECT, keyOf(user), day, `[${amounts}]`, `settled:${id}`),
      clear: (user) => run(CLEAR, keyOf(user)),
    };
  }
  return { open };
}
