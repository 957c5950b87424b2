import assert from "node:assert/strict";
import { test } from "node:test";
import * as plugin from "daily-quota";
import * as fc from "fast-check";
import { KEY_A, KEY_B, KEY_C, leaf, organization, outcome } from "../support/fixtures.js";
import * as model from "../support/model.js";
import { workload } from "../support/workload.js";

// Zones and years on which every engine's Intl agrees with the built-in rules.
const ZONES = [
  "America/Chicago",
  "america/santiago",
  "Australia/Lord_Howe",
  "UTC",
  "+05:30",
  "-08",
];
const CLOCK_CHANGES = ["2024-03-10T08", "2024-11-03T07", "2024-09-08T04", "2024-04-06T15"];
const KEYS = [KEY_A, KEY_B, KEY_C, "0123456789ab"];
const JUNK = [undefined, null, true, false, -1, 0.5, 2 ** 53, Number.NaN, 5n, "", "7", "x", [], {}];
JUNK.push("2024-02-30T00:00:00Z", "2024-03-10T08:00:00", "24:00", new Date(Number.NaN), [[]]);

const maybe = (arbitrary) => fc.oneof(arbitrary, arbitrary, fc.constantFrom(null, undefined));
const account = fc.constantFrom("lab", "Lab", "__proto__", "12", "é\ud800");
const key = fc.constantFrom(...KEYS, KEY_A.toUpperCase());
const amount = fc.oneof({ arbitrary: fc.nat(60), weight: 30 }, fc.maxSafeNat());

function spell(at, style) {
  const text = new Date(at).toISOString();
  const east = new Date(at + 330 * 60_000).toISOString().replace("Z", "+05:30");
  return [text, text, east, text.replace("Z", "999z"), new Date(at)][style];
}

function inputsAround(change) {
  const instant = fc
    .tuple(fc.integer({ min: -100, max: 60 }), fc.constantFrom(0, 0, -1, 1), fc.nat(4))
    .map(([halfHours, millis, style]) => spell(change + halfHours * 1_800_000 + millis, style));
  const quota = fc.record({
    limit: fc.oneof(fc.nat(400), amount),
    since: fc.oneof(instant, fc.constant("2020-01-01T00:00:00Z")),
    reset: fc.constantFrom("00:00", "01:30", "02:00", "02:15", "05:00", "23:30"),
    timeZone: fc.constantFrom(...ZONES),
  });
  const shared = { at: instant, account: maybe(account), modelKeyId: maybe(key) };
  const known = fc.record({
    ...shared,
    input: amount,
    output: amount,
    cacheWrite: amount,
    cacheRead: amount,
  });
  const turn = fc.constantFrom(1, 2, "1", "");
  const launch = maybe(fc.constantFrom("a", ""));
  const unknown = fc.record({ ...shared, known: fc.constant(false), turn, launch });
  const agentOfEachKey = fc.array(fc.nat(2), { minLength: KEYS.length, maxLength: KEYS.length });
  return fc.record({
    settings: fc
      .tuple(fc.dictionary(account, quota), fc.dictionary(fc.constantFrom(...KEYS), quota))
      .map(([daily, keys]) => organization(daily, keys)),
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

const inputs = fc.oneof(...CLOCK_CHANGES.map((hour) => inputsAround(Date.parse(`${hour}:00:00Z`))));

/** A copy with one value replaced, at the place that `steps` leads to. */
function broken(value, [step, ...steps], junk) {
  const isBranch = typeof value === "object" && value !== null && Object.keys(value).length > 0;
  if (step === undefined || !isBranch) return junk;
  const fields = Object.keys(value);
  const field = fields[step % fields.length];
  const changed = { ...value, [field]: broken(value[field], steps, junk) };
  return Array.isArray(value) ? Object.values(changed) : changed;
}

/** Sentences are the product's own, so only whether there is one is compared. */
function wordless({ answer, error }) {
  const strip = (entry) =>
    entry && { ...entry, advisory: !!entry.advisory, message: !!entry.message };
  return { error, answer: Array.isArray(answer) ? answer.map(strip) : strip(answer) };
}

function inLedger(input) {
  const records = new plugin.Ledger();
  records.append(input.records);
  return { ...input, records };
}

/** Returns the kinds of outcome that it saw. */
function assertAgreement(input) {
  const whole = { ...input, subject: undefined };
  const calls = [
    ["mayLaunch", input],
    ["mustStop", input],
    ["report", input],
    ["report", whole],
    ["history", input],
  ];
  return calls.map(([call, input]) => {
    const fromArray = outcome(() => plugin[call](input));
    assert.deepEqual(wordless(fromArray), wordless(outcome(() => model[call](input))));
    assert.deepEqual(
      outcome(() => plugin[call](inLedger(input))),
      fromArray,
    );
    return fromArray.error ?? fromArray.answer?.code ?? "answer";
  });
}

async function outcomesOver(arbitrary, numRuns) {
  const seen = new Set();
  const property = fc.property(arbitrary, (input) => {
    for (const kind of assertAgreement(input)) seen.add(kind);
  });
  await fc.assert(property, { seed: 2, numRuns });
  return [...seen].sort();
}

test("the model, arrays and a ledger agree on valid inputs", async () => {
  assert.deepEqual(await outcomesOver(inputs, 500), ["answer", "quota_exceeded"]);
});

test("they agree on the error code for broken inputs", async () => {
  const steps = fc.array(fc.nat(99), { minLength: 1, maxLength: 12, size: "max" });
  const brokenInputs = fc
    .tuple(inputs, steps, fc.constantFrom(...JUNK))
    .map(([input, steps, junk]) => broken(input, steps, junk))
    // Whole numbers outside the years 0000 to 9999 are beyond the model.
    .filter(({ now, until }) => !Number.isInteger(now) && until !== 2 ** 53);
  const inputsOf = ["days", "leaf", "lineages", "record", "records", "settings", "subject", "time"];
  const codes = inputsOf.map((input) => `bad-${input}`);
  assert.deepEqual(await outcomesOver(brokenInputs, 2500), ["answer", ...codes, "quota_exceeded"]);
});

test("they agree across many chunks, with long timestamps and shuffled records", () => {
  const stamp = (at, random) =>
    new Date(at - random.below(86_400_000))
      .toISOString()
      .replace("Z", `${"0".repeat(random.below(200))}Z`);
  assertAgreement({ ...workload({ records: 20_000, unknownShare: 0.1, stamp }), days: 3 });
});

test("they agree on accounts that differ in one character, wherever it is", async () => {
  const name = fc
    .stringMatching(/^[ab]{0,5}$/)
    .chain((middle) => fc.constantFrom(`${middle}a`, `team-${middle}@example.org`));
  const property = fc.property(
    fc.array(name),
    fc.array(name, { size: "large" }),
    (listed, used) => {
      const input = workload({ records: used.length, agents: 0 });
      for (const [index, record] of input.records.entries()) record.account = used[index];
      const settings = organization(Object.fromEntries(listed.map((id) => [id, leaf()])));
      assertAgreement({ ...input, settings, days: 2 });
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 100 });
});

test("they agree on keys that differ only at their start, or only at their end", () => {
  for (const pad of ["padStart", "padEnd"]) {
    const input = { ...workload({ records: 8000 }), days: 2 };
    const keyOf = (index) => (0x1000 + (index % 2000)).toString(16)[pad](12, "0");
    for (const [index, record] of input.records.entries()) record.modelKeyId = keyOf(index);
    // With few keys under a quota, few are remembered, and many share a place.
    const lineages = [[0, 7, 900].map(keyOf)];
    assertAgreement({ ...input, settings: organization({}, { [keyOf(0)]: leaf() }), lineages });
  }
});

test("they agree on more keys than are remembered, and on a bad one that resembles a good one", () => {
  const input = { ...workload({ records: 20_000, agents: 2000 }), days: 2 };
  const { tokens } = input.settings.launch.limits;
  tokens.keys = Object.fromEntries(Object.entries(tokens.keys).slice(0, 2));
  assertAgreement(input);

  const [record] = input.records;
  const misspelt = [...record.modelKeyId].map((_, at, digits) => digits.with(at, "g").join(""));
  for (const modelKeyId of [...misspelt, "\0".repeat(12)]) {
    const records = [record, { ...record, modelKeyId }];
    assert.deepEqual(new Set(assertAgreement({ ...input, records })), new Set(["bad-record"]));
  }
});
