// The plug-in as one would write it without wasm. It shares no code with the product: tests
// compare their answers, and benchmarks their speed. Its sentences are its own.

const DAY = 86_400_000;
const KEY_ID = /^[0-9a-f]{12}$/i;
const RESET = /^([01]\d|2[0-3]):([0-5]\d)$/;
const OFFSET = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/;
const RFC_3339 =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/i;

function fail(code, place) {
  throw Object.assign(new Error(`${code}: ${place}`), { code });
}

const isWhole = (value) => Number.isSafeInteger(value) && value >= 0;
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isPlain = (value) =>
  isObject(value) && [null, Object.prototype].includes(Object.getPrototypeOf(value));
const isKeyId = (value) => typeof value === "string" && KEY_ID.test(value);
const isAccount = (value) => typeof value === "string" && value !== "";

function instant(value, place) {
  if (typeof value === "string" && RFC_3339.test(value)) {
    // Date.parse rolls February 30 over into March.
    const day = value.charCodeAt(8) * 10 + value.charCodeAt(9) - 528;
    if (day <= 28 || new Date(value.slice(0, 10)).getUTCDate() === day) return Date.parse(value);
  } else if (value instanceof Date && !Number.isNaN(value.getTime())) {
    return value.getTime();
  }
  return fail("bad-time", place);
}

const moment = (value, place) => (Number.isInteger(value) ? value : instant(value, place));

const clocks = new Map();

/** A function from an instant to the zone's wall clock, read as if it were UTC. */
function clockOf(timeZone) {
  if (!clocks.has(timeZone)) clocks.set(timeZone, createClock(timeZone));
  return clocks.get(timeZone);
}

function createClock(timeZone) {
  if (typeof timeZone !== "string") fail("bad-leaf", "timeZone");
  const [, sign, hours, minutes = 0] = OFFSET.exec(timeZone) ?? [];
  if (sign) return (at) => at + Number(`${sign}1`) * (hours * 60 + Number(minutes)) * 60_000;
  const units = ["year", "month", "day", "hour", "minute", "second"];
  const fields = Object.fromEntries(units.map((unit) => [unit, "numeric"]));
  let format;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone, hourCycle: "h23", ...fields });
  } catch {
    fail("bad-leaf", "timeZone");
  }
  return (at) => {
    const [month, day, year, hour, minute, second] = format.format(at).match(/\d+/g);
    return Date.UTC(year, month - 1, day, hour, minute, second, at - Math.floor(at / 1000) * 1000);
  };
}

function firstReading(clock, wall) {
  const [early, late] = [wall - DAY, wall + DAY].map((at) => wall - (clock(at) - at));
  if (clock(early) === wall) return early;
  if (clock(late) === wall) return late;
  let [before, after] = [late, early];
  while (after - before > 1) {
    const middle = Math.floor((before + after) / 2);
    if (clock(middle) >= wall) after = middle;
    else before = middle;
  }
  return after;
}

const lastDays = new Map();

/** Questions come many times a day, so each schedule's last day is remembered. */
function dayHolding(quota, now) {
  const last = lastDays.get(quota.schedule);
  if (last && last.start <= now && now < last.end) return last;
  return lastDays.set(quota.schedule, findDay(quota, now)).get(quota.schedule);
}

function findDay({ clock, resetMillis }, now) {
  let wall = Math.floor((clock(now) - resetMillis) / DAY) * DAY + resetMillis;
  let start = firstReading(clock, wall);
  for (;;) {
    wall += DAY;
    const end = firstReading(clock, wall);
    if (end > now) return { start, end };
    start = end;
  }
}

function readQuota(scope, id, leaf) {
  if (!(scope === "key" ? isKeyId(id) : isAccount(id)) || !isPlain(leaf)) fail("bad-leaf", id);
  const { limit, since, reset, timeZone } = leaf;
  const time = typeof reset === "string" && RESET.exec(reset);
  if (!isWhole(limit) || !time) fail("bad-leaf", id);
  return {
    written: { scope, id, limit, since, reset, timeZone },
    resetMillis: (time[1] * 60 + Number(time[2])) * 60_000,
    clock: clockOf(timeZone),
    schedule: reset + timeZone,
    since: instant(since, id),
  };
}

function readLineages(lineages) {
  const lineageOf = new Map();
  if (!Array.isArray(lineages)) fail("bad-lineages", "lineages");
  for (const ids of lineages) {
    if (!Array.isArray(ids)) fail("bad-lineages", "lineages");
    const lineage = Array.from(ids, (id) => (isKeyId(id) ? id : fail("bad-lineages", "an id")));
    const keys = [...new Set(lineage.map((id) => id.toLowerCase()))];
    for (const key of keys) {
      if (lineageOf.has(key)) fail("bad-lineages", key);
      lineageOf.set(key, keys);
    }
  }
  return lineageOf;
}

function readQuotas({ settings, lineages }) {
  const level = (value = {}) => (isPlain(value) ? value : fail("bad-settings", "a level"));
  const tokens = level(level(level(level(settings ?? null).launch).limits).tokens);
  const [daily, keys] = [level(tokens.daily), level(tokens.keys)];
  const quotas = Object.keys(daily).map((id) => readQuota("account", id, daily[id]));
  const keyQuotas = new Map();
  for (const id of Object.keys(keys)) {
    const quota = readQuota("key", id, keys[id]);
    if (keyQuotas.has(id.toLowerCase())) fail("bad-leaf", id);
    keyQuotas.set(id.toLowerCase(), quota);
  }
  const lineageOf = keyQuotas.size > 0 && readLineages(lineages);
  for (const [key, quota] of keyQuotas) {
    quotas.push({ ...quota, keys: lineageOf.get(key) ?? [key], orphan: !lineageOf.has(key) });
  }
  return quotas;
}

function applyingTo(subject, quotas) {
  if (!isObject(subject)) fail("bad-subject", "subject");
  const { account, modelKeyId = null } = subject;
  if (account !== null && !isAccount(account)) fail("bad-subject", "account");
  if (modelKeyId !== null && !isKeyId(modelKeyId)) fail("bad-subject", "modelKeyId");
  return quotas.filter(({ keys, orphan, written }) =>
    keys ? !orphan && keys.includes(modelKeyId?.toLowerCase()) : written.id === account,
  );
}

/** Fills in each quota's `windows`, in one pass. */
function count(quotas, records, until) {
  if (!Array.isArray(records)) fail("bad-records", "records");
  const [byAccount, byKey] = [new Map(), new Map()];
  for (const { keys, written, windows } of quotas) {
    if (!keys) byAccount.set(written.id, windows);
    for (const key of keys ?? []) byKey.set(key, [...(byKey.get(key) ?? []), ...windows]);
  }
  for (const record of records) {
    if (!isObject(record)) fail("bad-record", "record");
    const { known = true, account = null, modelKeyId = null } = record;
    if (typeof known !== "boolean") fail("bad-record", "known");
    const at = instant(record.at, "at");
    if (account !== null && !isAccount(account)) fail("bad-record", "account");
    if (modelKeyId !== null && !isKeyId(modelKeyId)) fail("bad-record", "modelKeyId");
    if (!(known ? hasAmounts(record) : hasTurn(record))) fail("bad-record", "usage");
    if (at > until) continue;
    add(byAccount.get(account), at, record);
    if (modelKeyId !== null) add(byKey.get(modelKeyId.toLowerCase()), at, record);
  }
}

const hasAmounts = ({ input, output, cacheWrite, cacheRead }) =>
  isWhole(input) && isWhole(output) && isWhole(cacheWrite) && isWhole(cacheRead);

const hasTurn = ({ turn, launch }) =>
  (typeof turn === "string" || isWhole(turn)) && typeof (launch ?? "") === "string";

function add(windows, at, record) {
  if (!windows) return;
  for (const window of windows) {
    if (at < window.from || at >= window.to) continue;
    if (record.known === false) {
      window.turns.add(JSON.stringify([record.launch, record.turn]));
    } else {
      const { input, output, cacheWrite, cacheRead } = record;
      window.tokens += BigInt(input) + BigInt(output) + BigInt(cacheWrite) + BigInt(cacheRead);
    }
  }
}

const openWindow = (day, from, to) => ({ day, from, to, tokens: 0n, turns: new Set() });

const toDay = ({ day, tokens, turns }) => ({
  dayStart: new Date(day.start).toISOString(),
  resetsAt: new Date(day.end).toISOString(),
  count: tokens > Number.MAX_SAFE_INTEGER ? String(tokens) : Number(tokens),
  unknownTurns: turns.size,
});

const moments = ({ now, until }) => [
  moment(now, "now"),
  until === undefined ? Infinity : moment(until, "until"),
];

function entries(quotas, input) {
  const [now, until] = moments(input);
  for (const quota of quotas) {
    const day = dayHolding(quota, now);
    quota.windows = [openWindow(day, Math.max(day.start, quota.since), Infinity)];
  }
  count(quotas, input.records, until);
  return quotas.map(({ written, orphan = false, windows: [window] }) => {
    const [limit, tokens] = [BigInt(written.limit), window.tokens];
    const spent = tokens >= limit;
    const isNear = !spent && tokens * 5n > limit * 4n;
    const advisory = isNear ? `${written.id} has used ${tokens} of ${limit} tokens.` : null;
    const remaining = spent ? 0 : Number(limit - tokens);
    const state = spent ? "spent" : isNear ? "warning" : "fine";
    return { ...written, ...toDay(window), remaining, state, spent, orphan, advisory };
  });
}

export function report(input) {
  const quotas = readQuotas(input);
  return entries(input.subject === undefined ? quotas : applyingTo(input.subject, quotas), input);
}

export function mayLaunch(input) {
  const quotas = readQuotas(input);
  const entry = entries(applyingTo(input.subject, quotas), input).find(({ spent }) => spent);
  if (!entry) return null;
  return { ...entry, code: "quota_exceeded", message: `${entry.id} is spent for today.` };
}

export const mustStop = mayLaunch;

export function history(input) {
  const quotas = readQuotas(input);
  const [now, until] = moments(input);
  if (!isWhole(input.days) || input.days === 0) fail("bad-days", "days");
  for (const quota of quotas) {
    quota.windows = [];
    for (let at = now; quota.windows.length < input.days; ) {
      const day = dayHolding(quota, at);
      quota.windows.unshift(openWindow(day, day.start, day.end));
      at = day.start - 1;
    }
  }
  count(quotas, input.records, until);
  return quotas.map(({ written: { scope, id }, windows }) => ({
    scope,
    id,
    days: windows.map(toDay),
  }));
}
