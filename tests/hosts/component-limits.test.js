import assert from "node:assert/strict";
import { test } from "node:test";
import { pack } from "../../examples/pack-records.js";
import { canPack, packageAnswer, questionOf } from "../support/component.js";
import { assertConforms, assertPruneConforms } from "../support/conformance.js";
import { KEY_A, leaf, NOW, question, used } from "../support/fixtures.js";
import { workload } from "../support/workload.js";
import { limitsCases, plugin, prunedCases, transpiled } from "./component.js";

const { limits } = await transpiled();

const asJson = (records) => ({ tag: "json", val: JSON.stringify(records) });
const asPacked = (records) => ({ tag: "packed", val: pack(records) });

function inLedger(fill) {
  const ledger = new limits.Ledger();
  fill(ledger);
  return { tag: "ledger", val: ledger };
}

const FORMS = {
  JSON: asJson,
  "a packed list": asPacked,
  "a ledger": (records) => inLedger((ledger) => ledger.append(JSON.stringify(records))),
  "a ledger of packed ones": (records) => inLedger((ledger) => ledger.appendPacked(pack(records))),
};

function ask(formOf, call, input) {
  try {
    const answer = limits[call](questionOf(input), formOf(input.records));
    return { answer: packageAnswer(answer, input.settings) };
  } catch (error) {
    if (!error.payload) throw error;
    return { error: error.payload.code };
  }
}

for (const [form, formOf] of Object.entries(FORMS)) {
  test(`limits: every case conforms under jco, with records in ${form}`, () => {
    const chosen = limitsCases.filter((one) => !form.includes("packed") || canPack(one));
    assert.ok(chosen.length > 170);
    for (const one of chosen) assertConforms(one, ask(formOf, one.call, one.input));
  });

  test(`limits: its whole answers for ${form} are the package's, past 2^64 too`, () => {
    const shape = { records: 30_000, hours: 100, unknownShare: 0.1, budgets: true };
    const input = { ...workload(shape), days: 3 };
    for (const record of input.records) record.cacheRead = Number.MAX_SAFE_INTEGER;
    for (const call of ["mayLaunch", "mustStop", "report", "history"]) {
      assert.deepEqual(ask(formOf, call, input), { answer: plugin[call](input) });
    }
  });
}

test("limits: under jco, nothing but an array stands for a list, and nothing else for a subject", () => {
  const quotas = [{ scope: "key", id: KEY_A, leaf: leaf() }];
  const records = [used(160, { modelKeyId: KEY_A })];
  const subject = { account: "lab", modelKeyId: KEY_A };
  const sound = { quotas, lineages: [[KEY_A]], subject, now: NOW };
  const mayLaunch = (fields, given = asJson(records)) =>
    limits.mayLaunch(JSON.stringify({ ...sound, ...fields }), given);
  assert.equal(mayLaunch().code, "quota_exceeded");

  const mistakes = (list) => [
    ...[undefined, null, 0, "", {}, list[0], JSON.stringify(list), () => list],
    ...[Promise.resolve(list), new Set(list), list.values(), { ...list }, { rows: list }],
  ];
  for (const wrong of mistakes(records)) {
    for (const formOf of Object.values(FORMS)) assert.throws(() => mayLaunch({}, formOf(wrong)));
    assert.throws(() =>
      mayLaunch({}, { tag: "packed", val: { ...pack(records), numbers: wrong } }),
    );
  }
  for (const [field, list] of Object.entries({ quotas, lineages: sound.lineages, subject: [[]] })) {
    const code = { quotas: "bad-settings" }[field] ?? `bad-${field}`;
    for (const wrong of mistakes(list)) {
      assert.throws(
        () => mayLaunch({ [field]: wrong }),
        ({ payload }) => payload.code === code,
      );
    }
  }
  // Without JSON.stringify.
  for (const val of [records, records[0]]) assert.throws(() => mayLaunch({}, { tag: "json", val }));
  assert.throws(() => limits.mayLaunch(sound, asJson(records)));
});

test("limits: text that is no question, and packed parts that do not fit, are named", () => {
  const [text, packed] = [questionOf(question()), pack([used(1), used(2)])];
  const repacked = (parts) => ({ tag: "packed", val: { ...packed, ...parts } });
  const quotas = (...quotas) => JSON.stringify({ quotas, now: NOW });
  for (const [asked, records, message] of [
    ["", asJson([]), /^bad-settings: question is not JSON/],
    [JSON.stringify(question()), asJson([]), /^bad-settings: question\.records is not a field/],
    [
      quotas({ scope: "daily", id: "lab" }),
      asJson([]),
      /^bad-settings: quotas\[0\]\.scope is "daily"/,
    ],
    [quotas({ scope: "account" }), asJson([]), /^bad-settings: quotas\[0\]\.id is missing/],
    [text, { tag: "json", val: "" }, /^bad-records: records is not JSON/],
    [text, { tag: "json", val: "[{}" }, /^bad-records: records is not JSON/],
    [text, asJson([used(1), 7]), /^bad-record: records\[1\] is 7/],
    [text, repacked({ labels: "{}" }), /^bad-records: records\.labels is an object/],
    [text, repacked({ times: NOW }), /^bad-records: records\.numbers has 12 numbers/],
    ...[1, -1, 0.5, Number.NaN].map((label) => [
      text,
      repacked({ numbers: packed.numbers.with(6, label) }),
      /for record 1, expected the index of a label$/,
    ]),
  ]) {
    assert.throws(
      () => limits.report(asked, records),
      ({ payload }) => message.test(payload.message),
    );
  }
});

test("limits: packing keeps times of any length, dates, getters and misnamed owners", () => {
  const count = (records) => ask(asPacked, "report", question({ records }));
  const at = (fraction) => NOW.replace(/(\.\d+)?Z/, `${fraction}Z`);
  // Two short times and a line feed are as long as the first.
  const times = [`.${"0".repeat(20)}`, "", "", ".1", ".123", ".123", ""].map(at);
  const stamped = [...times, new Date(NOW)].map((at) => used(1, { at }));
  assert.equal(count(stamped).answer[0].count, 8);
  assert.equal(count([Object.create(used(7))]).answer[0].count, 7);

  const { account, ...nobodys } = used(1);
  assert.deepEqual(count([nobodys, { ...nobodys, accountId: account }]), { error: "bad-record" });
  assert.deepEqual(count([used(1), used(1, { known: "no" })]), { error: "bad-record" });
  assert.deepEqual(count([used(1), used(1, { at: undefined })]), { error: "bad-time" });
  assert.deepEqual(count([used(1, { at: `${NOW}\n${NOW}` })]), { error: "bad-records" });
});

test("limits: every pruned case conforms under jco", () => {
  assert.ok(prunedCases.length > 5);
  for (const example of prunedCases) {
    const { call, input, pruned } = example;
    const held = FORMS["a ledger"](input.records);
    const [ledger, answer] = [held.val, () => ask(() => held, call, input)];
    const keepFrom = ledger.keepFrom(questionOf(input));
    ledger.prune(pruned.prune ?? keepFrom);
    const seen = { keepFrom, size: ledger.size(), afterPrune: answer() };
    ledger.clear();
    ledger.append(JSON.stringify(input.records));
    assertPruneConforms(example, { ...seen, afterRefill: answer() });
  }
});

test("limits: a failed append fails each question until it is cleared, and a failed prune none", () => {
  const input = workload({ records: 100, budgets: true });
  const held = inLedger((ledger) => ledger.append(`\ufeff\r\n${JSON.stringify(input.records)}`));
  const [ledger, report] = [held.val, () => ask(() => held, "report", input)];
  assert.throws(() => ledger.append("{}"));
  assert.deepEqual(report(), { error: "bad-records" });
  ledger.clearFault();
  assert.throws(
    () => ledger.prune("yesterday"),
    ({ payload }) => payload.code === "bad-time",
  );
  assert.deepEqual(report(), { answer: plugin.report(input) });
});
