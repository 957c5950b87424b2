// The part of the script that keeps a user. A user is one string, which is a flat list in MessagePack:
//
//   born, resets, times a count was lowered, marks, then for each counter:
//   "<per>:<ceiling>", start, resets at, used, extra, restored, keep until
//
// `marks` lists the runs of steps that were applied, so that one which is sent again counts once:
//
//   process, first id, last id, resets at the time or -1 if cancelled, floor, keep until
//
// `keep until` is by the server's clock, so no client's clock can erase anything. Numbers are never
// made into text, which would be most of the script's time.

import { GRACE_MS } from "../counters.js";

const HEAD = `
local batch, clock = cjson.decode(ARGV[1]), redis.call('TIME')
local time, spans, process = clock[1] * 1000 + math.floor(clock[2] / 1000), batch.spans, batch.process
local min, max, MOST, GRACE = math.min, math.max, 2 ^ 53 - 1, ${GRACE_MS}
local call, count, positions = redis.call, #spans, {}
for at, span in ipairs(spans) do positions[span[1]] = at end

-- The step in hand.
local user, isChanged, hasGrown, now
-- For each ceiling: the counter of its own window, and the sum of used less extra over all that hold.
local own, taken, hasOthers = {}, {}, false

local function load(key)
  local packed = call('GET', key)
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
end

local function survey()
  local user = user
  for at = 1, count do own[at], taken[at] = false, 0 end
  hasOthers = false
  for c = FIRST, #user, STRIDE do
    local at, start, resetsAt = positions[user[c]], user[c + START], user[c + END]
    if at and start <= now and now < resetsAt then
      local span, extra = spans[at], user[c + EXTRA]
      taken[at] = taken[at] + user[c + USED] - extra
      if start == span[2] and resetsAt == span[3] then own[at] = c end
      if own[at] ~= c or extra > 0 then hasOthers = true end
    end
  end
end`;

const MARK = `
-- What became of a step, if it came before.
local function marked(id)
  local marks, outcome = user[MARKS], nil
  for m = 1, #marks, 6 do
    if marks[m] == process then
      if marks[m + 4] > id then return -1 end
      if outcome ~= -1 and marks[m + 1] <= id and id <= marks[m + 2] then outcome = marks[m + 3] end
    end
  end
  return outcome
end

-- Also drops the marks that no step can ask for again.
local function mark(id, previous, floor, outcome)
  local marks, n, first = user[MARKS], 0, id
  for m = 1, #marks, 6 do
    local isKept = marks[m + 5] > time
    if marks[m] == process then
      if marks[m + 4] > floor then floor = marks[m + 4] end
      if marks[m + 2] == previous and marks[m + 3] == outcome then first, isKept = marks[m + 1], false end
      if marks[m + 2] < floor then isKept = false end
    end
    if isKept then
      for part = 0, 5 do marks[n + 1 + part] = marks[m + part] end
      n = n + 6
    end
  end
  for m = #marks, n + 7, -1 do marks[m] = nil end
  marks[n + 1], marks[n + 2], marks[n + 3], marks[n + 4] = process, first, id, outcome
  marks[n + 5], marks[n + 6], isChanged = floor, time + GRACE, true
end`;

const SAVE = `
local function save(key)
  if not hasGrown then return call('SET', key, cmsgpack.pack(user), 'KEEPTTL') end
  local kept, keep = { unpack(user, 1, MARKS) }, time + GRACE
  for c = FIRST, #user, STRIDE do
    if user[c + KEEP] > time then
      for part = 0, KEEP do table.insert(kept, user[c + part]) end
      keep = max(keep, user[c + KEEP])
    end
  end
  call('SET', key, cmsgpack.pack(kept), 'PX', keep - time)
end

local replies, size = { time }, 1

local function reply(outcome, resets)
  local replies, user, first = replies, user, size + 1
  replies[first], replies[first + 1], replies[first + 2] = 0, outcome, user[BORN]
  replies[first + 3], replies[first + 4], size = resets, user[LOWERED], first + 4 + count
  for at = 1, count do
    local c = own[at]
    replies[first + 4 + at] = c and user[c + EXTRA] == 0 and user[c + USED] or 0
  end
  for c = FIRST, hasOthers and #user or 0, STRIDE do
    local at = positions[user[c]]
    if at and holds(c) and (own[at] ~= c or user[c + EXTRA] > 0) then
      replies[size + 1] = at - 1
      for part = START, EXTRA do replies[size + 1 + part] = user[c + part] end
      size = size + 5
    end
  end
  replies[first] = size - first
end`;

/** Lua has no constants, and reading a variable of an outer function takes time. */
const PLACES: Record<string, number> = {
  ...{ BORN: 1, RESETS: 2, LOWERED: 3, MARKS: 4, FIRST: 5 },
  ...{ START: 1, END: 2, USED: 3, EXTRA: 4, RESTORED: 5, KEEP: 6, STRIDE: 7 },
};

export const withPlaces = (lua: string): string =>
  lua.replace(/\b[A-Z]+\b/g, (word) => String(PLACES[word] ?? word));

export const USER: string = [HEAD, MARK, SAVE].join("\n");
