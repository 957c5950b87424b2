// The part of the script that keeps a user. A user is one string, which is a flat list in MessagePack:
//
//   born, resets, times a count was lowered, marks, then for each counter:
//   "<per>:<ceiling>", start, resets at, used, extra, restored, keep until
//
// `marks` lists the steps that were applied, so that one which is sent again counts once:
//
//   process, id, resets at the time or -1 if cancelled, the process's oldest open id, keep until
//
// `keep until` is by the server's clock, so no client's clock can erase anything. Numbers are never
// made into text, which would be most of the script's time.

import { GRACE_MS } from "../counters.js";

const HEAD = `
local batch, clock = cjson.decode(ARGV[1]), redis.call('TIME')
local time, spans, process = clock[1] * 1000 + math.floor(clock[2] / 1000), batch.spans, batch.process
local min, max, MOST, GRACE = math.min, math.max, 2 ^ 53 - 1, ${GRACE_MS}
local BORN, RESETS, LOWERED, MARKS, FIRST = 1, 2, 3, 4, 5
local START, END, USED, EXTRA, RESTORED, KEEP, STRIDE = 1, 2, 3, 4, 5, 6, 7
local positions = {}
for at, span in ipairs(spans) do positions[span[1]] = at end

-- The step in hand.
local user, isChanged, hasGrown, now

local function load(key)
  local packed = redis.call('GET', key)
  if not packed then return { 0, 0, 0, {} } end
  local found = cmsgpack.unpack(packed)
  assert(type(found[MARKS]) == 'table' and (#found - MARKS) % STRIDE == 0)
  return found
end

local function find(name, start, resetsAt)
  for c = FIRST, #user, STRIDE do
    if user[c] == name and user[c + END] == resetsAt and user[c + START] == start then return c end
  end
end

-- A counter that is about to change, made if need be.
local function change(name, start, resetsAt)
  local c = find(name, start, resetsAt)
  if not c then
    c, hasGrown = #user + 1, true
    for at, value in ipairs({ name, start, resetsAt, 0, 0, 0, time + resetsAt - start + GRACE }) do
      user[c + at - 1] = value
    end
  end
  isChanged = true
  return c
end

local function holds(c)
  return user[c + START] <= now and now < user[c + END]
end`;

const MARK = `
-- What became of a step, if it came before.
local function marked(id)
  local marks = user[MARKS]
  for m = 1, #marks, 5 do
    if marks[m] == process then
      if marks[m + 1] == id then return marks[m + 2] end
      if marks[m + 3] > id then return -1 end
    end
  end
end

-- Drops the marks that no step can ask for again.
local function mark(id, floor, outcome)
  local marks, n = user[MARKS], 0
  for m = 1, #marks, 5 do
    local isMine = marks[m] == process
    if isMine and marks[m + 3] > floor then floor = marks[m + 3] end
    if marks[m + 4] > time and not (isMine and (marks[m + 1] < floor or marks[m + 1] == id)) then
      for part = 0, 4 do marks[n + 1 + part] = marks[m + part] end
      n = n + 5
    end
  end
  for m = #marks, n + 6, -1 do marks[m] = nil end
  marks[n + 1], marks[n + 2], marks[n + 3], marks[n + 4] = process, id, outcome, floor
  marks[n + 5], isChanged = time + GRACE, true
end`;

const SAVE = `
local function save(key)
  if not hasGrown then return redis.call('SET', key, cmsgpack.pack(user), 'KEEPTTL') end
  local kept, keep = { unpack(user, 1, MARKS) }, time + GRACE
  for c = FIRST, #user, STRIDE do
    if user[c + KEEP] > time then
      for part = 0, KEEP do table.insert(kept, user[c + part]) end
      keep = max(keep, user[c + KEEP])
    end
  end
  redis.call('SET', key, cmsgpack.pack(kept), 'PX', keep - time)
end

local function reply(outcome, resets)
  local numbers = { outcome, user[BORN], resets, user[LOWERED], 0, 0, 0, 0 }
  for at = 5, 4 + #spans do numbers[at] = 0 end
  for at = 8, 5 + #spans, -1 do numbers[at] = nil end
  for c = FIRST, #user, STRIDE do
    local at = positions[user[c]]
    if at and holds(c) then
      local span = spans[at]
      if user[c + EXTRA] == 0 and user[c + END] == span[3] and user[c + START] == span[2] then
        numbers[4 + at] = user[c + USED]
      else
        table.insert(numbers, at - 1)
        for part = START, EXTRA do table.insert(numbers, user[c + part]) end
      end
    end
  end
  return numbers
end`;

export const USER: string = [HEAD, MARK, SAVE].join("\n");
