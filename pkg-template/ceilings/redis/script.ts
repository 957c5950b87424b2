// The one script, which runs a batch of steps.

import { LONGEST_DAY_MS, UNCOVERED } from "../counters.js";
import { TAKE } from "./layout-1.js";
import { USER, withPlaces } from "./user.js";

export const KINDS = { read: 0, charge: 1, correct: 2, grant: 3, reset: 4 } as const;

/** `full` does not fit. `late` and `layout1` are to be sent again. */
export const OUTCOMES = { done: 0, full: 1, late: 2, layout1: 3, damaged: 4 } as const;

const MEND = `
local daily = {}
for at, span in ipairs(spans) do
  if span[1]:sub(1, 4) == 'day:' then table.insert(daily, at) end
end

local function isNewDay()
  for at = 1, #daily do
    if not own[daily[at]] then return true end
  end
end

local function import(resetsAt, json)
  for ceiling, used in pairs(cjson.decode(json)) do
    local name, start = 'day:' .. ceiling, resetsAt - ${LONGEST_DAY_MS}
    if not find(name, start, resetsAt) then
      local c = change(name, start, resetsAt)
      user[c + USED], user[c + RESTORED] = used + 0, used + 0
    end
  end
end

-- Brings the user back up to what the process has seen, unless they were lowered since.
local function restore(seen)
  local isSame = seen.born == user[BORN]
  if isSame and user[LOWERED] > seen.lowered or not isSame and user[RESETS] > 0 then return end
  for _, counter in ipairs(seen.counters) do
    local name, start, resetsAt, used, extra = unpack(counter)
    local c = find(name, start, resetsAt)
    -- Under a new key, what others have charged since the loss comes on top.
    local lost = max(used - (c and user[c + (isSame and USED or RESTORED)] or 0), 0)
    if now < resetsAt and (lost > 0 or extra > (c and user[c + EXTRA] or 0)) then
      c = change(name, start, resetsAt)
      user[c + USED], user[c + EXTRA] = min(user[c + USED] + lost, MOST), max(user[c + EXTRA], extra)
      user[c + RESTORED] = min(user[c + RESTORED] + lost, MOST)
    end
  end
end`;

const APPLY = `
local function fits(amounts, limits)
  for at = 1, count do
    local amount, room = amounts[at], limits[at] - taken[at]
    if amount ~= ${UNCOVERED} and (amount > room or room < 1) then return false end
  end
  return true
end

-- Adds \`sign\` times each amount that is at least \`least\`.
local function add(part, amounts, sign, least)
  local user = user
  for at = 1, #amounts do
    local amount = amounts[at]
    if amount ~= 0 and amount >= least then
      if not own[at] then own[at] = change(unpack(spans[at])) end
      local slot, by = own[at] + part, sign * amount
      local sum = user[slot] + by
      if by < 0 then user[LOWERED] = user[LOWERED] + 1 end
      user[slot] = sum < 0 and 0 or sum > MOST and MOST or sum
    end
  end
  if part == EXTRA then hasOthers = true end
end

local function apply(kind, amounts, limits, era)
  if kind == ${KINDS.charge} then
    if not fits(amounts, limits) then return false end
    add(USED, amounts, 1, 0)
  elseif kind == ${KINDS.grant} then add(EXTRA, amounts, 1, 0)
  elseif kind == ${KINDS.reset} then
    for c = FIRST, #user, STRIDE do
      if holds(c) then user[c + USED], user[c + EXTRA] = 0, 0 end
    end
    user[RESETS], user[LOWERED] = user[RESETS] + 1, user[LOWERED] + 1
  elseif era[1] == user[BORN] then
    if era[2] == user[RESETS] then add(USED, amounts, 1, -MOST) end
  -- The charge was lost with its key, so there is nothing to give back.
  elseif user[RESETS] == 0 then add(USED, amounts, 1, 0) end
  return true
end`;

/** A Lua error rolls nothing back, so a user is written by one command, at the end. */
const RUN = `
local function run(first, kind, id, previous, floor, at, amounts, limits, rare)
  local isSound, found = pcall(load, KEYS[first])
  if not isSound then return ${OUTCOMES.damaged} end
  user, isChanged, hasGrown, now = found, false, false, at
  survey()
  local isPeek = kind == ${KINDS.read} and not rare.seen
  if kind ~= ${KINDS.correct} and not rare.isCancel and isNewDay() then
    if not (batch.hasLayout1Keys or rare.layout1) then return ${OUTCOMES.layout1} end
    for day, resetsAt in ipairs(batch.days) do
      local json = rare.layout1 and rare.layout1[day] or take(KEYS[first + day], isPeek)
      if not pcall(import, resetsAt, json) then return ${OUTCOMES.damaged} end
    end
    for _, at in ipairs(daily) do change(unpack(spans[at])) end
  end
  if rare.seen then restore(rare.seen) end
  if isChanged then survey() end

  local outcome, before = ${OUTCOMES.done}, kind ~= ${KINDS.read} and marked(id)
  if before == -1 then outcome = ${OUTCOMES.full}
  elseif rare.isCancel then
    if before == user[RESETS] then add(kind == ${KINDS.grant} and EXTRA or USED, amounts, -1, 0) end
    mark(id, previous, floor, -1)
  elseif kind ~= ${KINDS.read} and not before then
    if time > (batch.deadline or MOST) then return ${OUTCOMES.late} end
    if apply(kind, amounts, limits, rare.era) then mark(id, previous, floor, user[RESETS])
    else outcome = ${OUTCOMES.full} end
  end
  if isChanged and not isPeek then
    if user[BORN] == 0 then user[BORN], hasGrown = process + id, true end
    save(KEYS[first])
  end
  -- A step that was sent again is of the era in which it first ran.
  reply(outcome, before or user[RESETS])
end

local keysInStep, limits, NONE = #KEYS / #batch.steps, batch.limits, {}
for at, step in ipairs(batch.steps) do
  local first = (at - 1) * keysInStep + 1
  local stop = run(first, step[1], step[2], step[3], step[4], step[5], step[6],
    limits[step[7]], step[8] or NONE)
  if stop then replies[size + 1], replies[size + 2], size = 1, stop, size + 2 end
end
return replies`;

/**
 * Gives the server's time, and then for each step: a length, its outcome, `born`, `resets`,
 * `lowered`, each ceiling's own count, and `ceiling, start, resetsAt, used, extra` for each other
 * counter.
 */
export const SCRIPT: string = withPlaces([USER, TAKE, MEND, APPLY, RUN].join("\n"));
