// Layout 1 kept a hash for each user and day. A user's first write of a day takes its counts, and
// leaves a string in its place, on which a process that still runs on layout 1 fails closed.

import type { Redis } from "../../stores/redis.js";
import { GRACE_MS, LONGEST_DAY_MS } from "../counters.js";

export const layout1Prefix = (policy: string): string => `daily-quota:v1:${policy}:`;

/** A Lua function that gives a key's counts as JSON, however often it is asked. */
export const TAKE = `
local function take(key, isPeek)
  if redis.call('TYPE', key).ok == 'string' then return redis.call('GET', key) end
  local counts, fields = {}, redis.call('HGETALL', key)
  for i = 1, #fields, 2 do
    if fields[i]:sub(1, 5) == 'used:' then counts[fields[i]:sub(6)] = fields[i + 1] end
  end
  local json = cjson.encode(counts)
  if not isPeek then redis.call('SET', key, json, 'PX', ${LONGEST_DAY_MS + GRACE_MS}) end
  return json
end`;

/** For a cluster, where the key is in another slot than the user's. */
export const TAKE_ONE = `${TAKE} return take(KEYS[1], ARGV[1] == 'true')`;

const NOTE = `
local days = ARGV[1] or redis.call('GET', KEYS[1])
if days then redis.call('SET', KEYS[1], days, 'PX', ${2 * LONGEST_DAY_MS}) end
return days`;

/**
 * The resets that a policy has keys for, since its schedule may have changed with the upgrade.
 * One process scans for them, and leaves a note for the others.
 */
export async function layout1Days(
  redis: Redis,
  policy: string,
  noteKey: string,
): Promise<number[]> {
  const note = redis.script(NOTE);
  const noted = await note([noteKey], []);
  if (noted) return JSON.parse(String(noted));
  const days = new Set<number>();
  for await (const keys of redis.keysAfter(layout1Prefix(policy))) {
    for (const key of keys) days.add(Number.parseInt(key, 10));
  }
  await note([noteKey], [JSON.stringify([...days])]);
  return [...days];
}
