// The plug-in as one would write it without wasm. It shares no code with the product: tests
// compare their answers, and benchmarks their speed. Its sentences are its own.

import { Counter, count } from "./model/count.js";
import { applyingTo, readQuotas } from "./model/quotas.js";
import { fail, isWhole, moment } from "./model/values.js";
import { windowHolding } from "./model/windows.js";

function shown(amount, { isMoney }) {
  if (amount <= Number.MAX_SAFE_INTEGER) return Number(amount) / (isMoney ? 1e9 : 1);
  // A number cannot hold the billionths of so many dollars.
  return isMoney ? Number(amount / 1000n) / 1e6 : String(amount);
}

const moments = ({ now, until }) => [
  moment(now, "now"),
  until === undefined ? Infinity : moment(until, "until"),
];

function entryOf(
  { written, limit, warnAt, grant, schedule, orphan = false, counters: [counter] },
  now,
) {
  if (counter.unpriced > 0) fail("no-cost", written.id);
  const window = windowHolding(schedule, now);
  const extra = grant && now < grant.until && grant.until <= window.end ? grant.amount : 0n;
  const [used, most] = [counter.total, limit + extra];
  const past = warnAt.filter((percent) => used * 100n > most * BigInt(percent));
  const passed = past.length > 0 ? Math.max(...past) : null;
  const spent = used >= most;
  const state = spent ? "spent" : passed ? "warning" : "fine";
  const entry = {
    dayStart: windowHolding(schedule.daily, now).startText,
    windowStart: window.startText,
    resetsAt: window.endText,
    count: shown(used, counter),
    unknownTurns: counter.turns.size,
    remaining: spent ? 0 : shown(most - used, counter),
    extra: shown(extra, counter),
    state,
    passed,
    spent,
    orphan,
    advisory: state === "warning" ? `${written.id} has used ${used} of ${most}.` : null,
  };
  return Object.assign(written, entry);
}

function entries(quotas, input) {
  const [now, until] = moments(input);
  for (const quota of quotas) {
    const { start } = windowHolding(quota.schedule, now);
    quota.counters = [new Counter(quota, Math.max(start, quota.since), Infinity)];
  }
  count(quotas, input.records, until);
  return quotas.map((quota) => entryOf(quota, now));
}

export function report(input) {
  const quotas = readQuotas(input);
  return entries(input.subject === undefined ? quotas : applyingTo(input.subject, quotas), input);
}

export function mayLaunch(input) {
  const quotas = readQuotas(input);
  const entry = entries(applyingTo(input.subject, quotas), input).find(({ spent }) => spent);
  if (!entry) return null;
  return { ...entry, code: "quota_exceeded", message: `${entry.id} is spent.` };
}

export const mustStop = mayLaunch;

export function history(input) {
  const quotas = readQuotas(input);
  const [now, until] = moments(input);
  if (!isWhole(input.days) || input.days === 0) fail("bad-days", "days");
  for (const quota of quotas) {
    quota.days = [];
    for (let at = now; quota.days.length < input.days; at = quota.days[0].start - 1) {
      quota.days.unshift(windowHolding(quota.schedule.daily, at));
    }
    quota.counters = quota.days.map(({ start, end }) => new Counter(quota, start, end));
  }
  count(quotas, input.records, until);
  return quotas.map(({ written: { scope, id }, days, counters }) => ({
    scope,
    id,
    days: counters.map((counter, index) => ({
      dayStart: days[index].startText,
      resetsAt: days[index].endText,
      count: shown(counter.total, counter),
      unknownTurns: counter.turns.size + counter.unpriced,
    })),
  }));
}
