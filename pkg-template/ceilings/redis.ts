import { exact } from "../input/given.js";
import { type RedisClient, scriptsOn } from "./redis-client.js";
import { type Counters, type CountersOf, GRACE_MS, type Store } from "./store.js";

const PREFIX = "daily-quota:v1";

/**
 * Reads each counter, has `step` work out its `count`, and writes them all. A Lua error rolls
 * nothing back, so nothing is written before the end. ARGV is the amounts and any mark.
 *
 * The reply is the counts as they were, then 1 if they fit. Both ends handle one string sooner
 * than a list.
 */
const update = (step: string) => `
local counts, amounts = redis.call('HMGET', KEYS[1], unpack(fields)), ARGV
local isNew, fits = true, true
for i = 1, #fields do
  if counts[i] then isNew = false else counts[i] = '0' end
  local count = counts[i] + amounts[i]
  if amounts[i] ~= '0' then
    ${step}
    writes[size + 1], writes[size + 2], size = fields[i], count, size + 2
  end
end
if fits and size > 0 then
  redis.call('HSET', KEYS[1], unpack(writes, 1, size))
  if isNew then redis.call('PEXPIRE', KEYS[1], timeToLive) end
end
return table.concat(counts, ',') .. (fits and ',1' or ',0')`;

// Lua would grow an empty table three times over.
const ADD = `
local writes, size = {0, 0, 0, 0, 0, 0, 0, 0}, 0
${update("fits = fits and count <= limits[i]")}`;

// ioredis sends a command again after a reconnect if it had no answer.
const CORRECT = `
if redis.call('HEXISTS', KEYS[1], ARGV[#ARGV]) == 1 then return end
local writes, size = {ARGV[#ARGV], 1}, 2
${update("count = math.min(math.max(count, 0), 2 ^ 53 - 1)")}`;

// The marks of past corrections stay, so that a resent one still changes nothing.
const CLEAR = `
for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
  if field:sub(1, 5) == 'used:' then redis.call('HDEL', KEYS[1], field) end
end`;

/** Counters in Redis, for several machines. A charge is one script on one key. */
export function redisStore(client: RedisClient): Store {
  const script = scriptsOn(client);

  function open({ policy, ceilings, start, resetsAt }: CountersOf): Counters {
    // Encoding keeps a colon from joining two names, a brace from choosing a cluster slot, and a
    // quote from ending a Lua string.
    const prefix = `${PREFIX}:${encodeURIComponent(policy)}:${resetsAt}:`;
    const keyOf = (user: string) => prefix + encodeURIComponent(exact(user));
    const fields = ceilings.map(({ name }) => `"used:${encodeURIComponent(name)}"`);
    const limits = ceilings.map(({ limit }) => limit);
    // A time to live needs no agreement between this machine's clock and the server's.
    const timeToLive = resetsAt - start + GRACE_MS;
    const head = `local fields, limits, timeToLive = {${fields}}, {${limits}}, ${timeToLive}`;
    const [add, correct, clear] = [script(head + ADD), script(head + CORRECT), script(CLEAR)];

    return {
      async add(user, amounts) {
        const reply = await add(keyOf(user), amounts.map(String));
        const before = String(reply).split(",").map(Number);
        const isAdded = before.pop() === 1;
        const added = (count: number, at: number) => count + (amounts[at] as number);
        return { isAdded, counts: isAdded ? before.map(added) : before };
      },
      correct: (user, amounts, id) =>
        correct(keyOf(user), [...amounts.map(String), `settled:${id}`]),
      clear: (user) => clear(keyOf(user), []),
    };
  }
  return { open };
}
