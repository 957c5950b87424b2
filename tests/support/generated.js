// Questions for property tests, sound and broken.

import * as fc from "fast-check";
import { KEY_A, KEY_B, KEY_C, organization, withBudgets } from "./fixtures.js";

// Zones and years on which every engine's Intl agrees with the built-in rules.
const ZONES = [
  "America/Chicago",
  "america/santiago",
  "Australia/Lord_Howe",
  "Pacific/Apia",
  "UTC",
  "+05:30",
  "-08",
];
/** Clock changes, the date that Apia skipped, and the ends of long and short months. */
export const TURNING_POINTS = [
  ["America/Chicago", "2024-03-10T08:00Z"],
  ["America/Chicago", "2024-11-03T07:00Z"],
  ["America/Santiago", "2024-09-08T04:00Z"],
  ["America/Santiago", "2024-04-07T03:00Z"],
  ["Australia/Lord_Howe", "2024-04-06T15:00Z"],
  ["Australia/Lord_Howe", "2024-10-05T15:30Z"],
  ["Pacific/Apia", "2011-12-30T10:00Z"],
  ["Europe/Berlin", "2024-03-31T01:00Z"],
  ["+05:30", "2024-02-29T00:00Z"],
  ["-08", "2023-03-01T00:00Z"],
  ["UTC", "2100-03-01T00:00Z"],
  ["UTC", "2025-01-01T00:00Z"],
].map(([zone, at]) => [zone, Date.parse(at)]);
export const RESETS = ["00:00", "01:30", "02:00", "02:15", "05:00", "23:30"];
export const PERIODS = [
  { per: "hour" },
  { per: "day" },
  { per: "week" },
  ..."monday tuesday wednesday thursday friday saturday sunday"
    .split(" ")
    .map((on) => ({ per: "week", on })),
  { per: "month" },
  ...[1, 3, 6, 7, 8, 10, 28, 29, 30, 31].map((on) => ({ per: "month", on })),
];
const KEYS = [KEY_A, KEY_B, KEY_C, "0123456789ab"];
const JUNK = [undefined, null, true, false, -1, 0.5, 2 ** 53, Number.NaN, 5n, "", "7", "x", [], {}];
JUNK.push("2024-02-30T00:00:00Z", "2024-03-10T08:00:00", "24:00", new Date(Number.NaN), [[]]);
JUNK.push(0, 32, 100, 1e-7, "hour", "usd", "sunday");

const maybe = (arbitrary) => fc.oneof(arbitrary, arbitrary, fc.constantFrom(null, undefined));
const mostly = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 30 }, rare);
const joined = (...parts) => fc.tuple(...parts).map((all) => Object.assign({}, ...all));
const optional = (fields) => fc.record(fields, { requiredKeys: [] });

const account = fc.constantFrom("lab", "Lab", "__proto__", "12", "é\ud800");
const key = fc.constantFrom(...KEYS, KEY_A.toUpperCase());
const amount = mostly(fc.nat(60), fc.maxSafeNat());
const dollars = fc.oneof(
  fc.nat(40).map((dimes) => dimes / 10),
  fc.nat(9e6).map((micros) => micros / 1e6),
);
const cost = mostly(
  // Sevenths have digits past the billionths, and never end half-way between two.
  fc.oneof(
    dollars.map((it) => it / 10),
    fc.nat(5e6).map((it) => it / 7e6),
  ),
  fc.constantFrom(
    undefined,
    undefined,
    null,
    "0.5",
    -0.01,
    Number.NaN,
    Infinity,
    1e9,
    1e9 + 1,
    4e-10,
  ),
);

function spell(at, style) {
  const text = new Date(at).toISOString();
  const east = new Date(at + 330 * 60_000).toISOString().replace("Z", "+05:30");
  return [text, text, east, text.replace("Z", "999z"), new Date(at)][style];
}

function inputsAround([zone, point]) {
  const halfHours = [
    [-4, 4],
    [-100, 60],
    [-100, 60],
    [-1600, 400],
  ].map(([min, max]) => fc.integer({ min, max }));
  const instant = fc
    .tuple(fc.oneof(...halfHours), fc.constantFrom(0, 0, -1, 1), fc.nat(4))
    .map(([halfHours, millis, style]) => spell(point + halfHours * 1_800_000 + millis, style));
  const schedule = {
    reset: fc.constantFrom(...RESETS),
    timeZone: fc.oneof(fc.constant(zone), fc.constantFrom(...ZONES)),
  };
  const tokens = fc.oneof(fc.nat(400), amount);
  const since = fc.oneof(instant, fc.constant("2010-01-01T00:00:00Z"));
  const quota = fc.record({ limit: tokens, since, ...schedule });
  const measure = (unit, limit) =>
    joined(
      fc.record({ unit: fc.constant(unit), limit }),
      optional({ grant: fc.record({ amount: limit, until: instant }) }),
    );
  const budget = joined(
    fc.oneof(fc.constant({}), fc.record({ account }), fc.record({ key })),
    fc.oneof(fc.constantFrom(...PERIODS), fc.constantFrom(...PERIODS.slice(0, 3))),
    fc.oneof(measure("tokens", tokens), measure("usd", dollars)),
    fc.record(schedule),
    optional({ since, warnAt: fc.array(fc.constantFrom(1, 10, 25, 50, 99), { maxLength: 3 }) }),
  );
  const shared = { at: instant, account: maybe(account), modelKeyId: maybe(key) };
  const amounts = { input: amount, output: amount, cacheWrite: amount, cacheRead: amount };
  const nothing = fc.constant({ input: 0, output: 0, cacheWrite: 0, cacheRead: 0 });
  const known = mostly(
    fc.record({ ...shared, ...amounts, cost }),
    joined(fc.record(shared), nothing),
  );
  const turn = fc.constantFrom(1, 2, "1", "");
  const launch = maybe(fc.constantFrom("a", ""));
  const unknown = fc.record({ ...shared, known: fc.constant(false), turn, launch });
  const agentOfEachKey = fc.array(fc.nat(2), { minLength: KEYS.length, maxLength: KEYS.length });
  return fc.record({
    settings: fc
      .tuple(
        fc.dictionary(account, quota),
        fc.dictionary(fc.constantFrom(...KEYS), quota),
        fc.option(fc.dictionary(account, budget)),
      )
      .map(([daily, keys, budgets]) =>
        budgets ? withBudgets(budgets, daily, keys) : organization(daily, keys),
      ),
    lineages: agentOfEachKey.map((agents) =>
      [0, 1].map((agent) => KEYS.filter((_, index) => agents[index] === agent)),
    ),
    subject: fc.record({ account: fc.option(account), modelKeyId: maybe(key) }),
    records: fc.array(fc.oneof(known, known, unknown), { maxLength: 40, size: "max" }),
    now: instant,
    until: fc.option(instant, { nil: undefined, freq: 2 }),
    days: fc.integer({ min: 1, max: 4 }),
  });
}

export const inputs = fc.oneof(...TURNING_POINTS.map(inputsAround));

/** A copy in which `change` has been made at the place that `steps` leads to. */
function changed(value, [step, ...steps], change) {
  const isBranch = typeof value === "object" && value !== null && Object.keys(value).length > 0;
  if (step === undefined || !isBranch) return change(value);
  const fields = Object.keys(value);
  const field = fields[step % fields.length];
  const copy = { ...value, [field]: changed(value[field], steps, change) };
  return Array.isArray(value) ? Object.values(copy) : copy;
}

const steps = fc.array(fc.nat(99), { minLength: 1, maxLength: 12, size: "max" });

/** Inputs with one value replaced. */
export const brokenInputs = fc
  .tuple(inputs, steps, fc.constantFrom(...JUNK))
  .map(([input, steps, junk]) => changed(input, steps, () => junk))
  // Whole numbers outside the years 0000 to 9999 are beyond the model.
  .filter(({ now, until }) => !Number.isInteger(now) && until !== 2 ** 53);

const added = (fields) => (value) => ({ ...value, ...fields });
const renamed =
  (from, to) =>
  ({ [from]: value, ...rest }) => ({ ...rest, [to]: value ?? "x" });
const at = (field, change) => (value) => ({ ...value, [field]: change(value[field]) });
const inLimits = (change) => at("settings", at("launch", at("limits", change)));
const inFirst = (change) => (all) =>
  Object.keys(all ?? {}).length ? changed(all, [0], change) : all;
const misnamings = [
  renamed("account", "accountId"),
  renamed("account", "account_id"),
  renamed("modelKeyId", "modelKeyID"),
  added({ accountId: "x", account: null }),
];
const meanings = ["per", "period", "window", "unit", "currency"].map((field) =>
  added({ [field]: "month" }),
);
const slip = fc.constantFrom(
  at("settings", at("launch", renamed("limits", "limts"))),
  inLimits(renamed("budgets", "Budgets")),
  ...["dialy", "monthly"].map((name) => inLimits(at("tokens", renamed("daily", name)))),
  ...[...meanings, added({ per: "day", unit: "tokens", note: 1 })].map((change) =>
    inLimits(at("tokens", at("daily", inFirst(change)))),
  ),
  ...[added({ note: 1 }), added({ account: "lab", key: KEY_A }), added({ per: "day", on: 1 })].map(
    (change) => inLimits(at("budgets", inFirst(change))),
  ),
  ...misnamings.map((change) => at("records", inFirst(change))),
  at("subject", renamed("modelKeyId", "keyId")),
);
const plugins = fc.constantFrom(["daily-quota"], ["daily-quota"], ["daily-quota", "another"], []);

/** Inputs with a field that is misnamed, misplaced, or would change a quota's meaning. */
export const mistakenInputs = fc
  .tuple(inputs, slip, plugins)
  .map(([input, slip, names]) =>
    at("settings", added({ plugins: { "limit-check": names } }))(slip(input)),
  );
