import assert from "node:assert/strict";
import { test } from "node:test";
import { history, Ledger, mayLaunch, report } from "daily-quota";
import {
  DAY_START,
  KEY_A,
  leaf,
  NOW,
  organization,
  question,
  unknown,
  used,
} from "../support/fixtures.js";

function ledgerOf(...records) {
  const ledger = new Ledger();
  ledger.append(records);
  return ledger;
}

const entry = (records, fields) => report(question({ records, ...fields }))[0];

test("it knows no settings, so a quota added later counts what came before", () => {
  const ledger = ledgerOf(used(1), used(2, { account: "new" }), used(4, { account: null }));
  const settings = organization({ new: leaf() });
  assert.equal(entry(ledger, { settings, subject: undefined }).count, 2);
  assert.equal(ledger.size, 3);
});

test("it keeps copies, not the caller's objects", () => {
  const record = used(1);
  const ledger = ledgerOf(record);
  record.input = 50;
  assert.equal(entry(ledger).count, 1);
});

test("a failed append takes nothing, and every question throws it until clearFault", () => {
  const ledger = ledgerOf(used(1));
  let fault;
  assert.throws(
    () => ledger.append([...Array(2000).fill(used(1)), used(-1)]),
    (error) => {
      fault = error;
      return error.path === "records[2000].input";
    },
  );
  ledger.append([used(2)]);
  for (const ask of [mayLaunch, report, history]) {
    assert.throws(
      () => ask(question({ records: ledger, days: 1 })),
      (error) => error === fault,
    );
  }
  ledger.clearFault();
  assert.deepEqual([ledger.size, entry(ledger).count], [2, 3]);
});

test("an unknown turn appended after a question shows in the next", () => {
  const ledger = ledgerOf(unknown(1));
  assert.equal(entry(ledger).unknownTurns, 1);
  ledger.append([unknown(1), unknown(2)]);
  assert.equal(entry(ledger).unknownTurns, 2);
});

test("every day of a history sees the unknown turns appended since the last question", () => {
  const records = ledgerOf(unknown(1));
  const turns = () =>
    history(question({ records, days: 2 }))[0].days.map((day) => day.unknownTurns);
  assert.deepEqual(turns(), [0, 1]);
  records.append([unknown(2)]);
  assert.deepEqual(turns(), [0, 2]);
});

test("prune keeps a key's later records", () => {
  const records = ledgerOf(used(5, { modelKeyId: KEY_A }));
  records.prune(DAY_START);
  const keyed = {
    settings: organization({}, { [KEY_A]: leaf() }),
    lineages: [],
    subject: undefined,
  };
  assert.equal(entry(records, keyed).count, 5);
});

test("prune keeps a record at its instant, and drops earlier ones", () => {
  const early = { at: "2026-06-10T09:59:59.999Z" };
  const ledger = ledgerOf(used(1, early), unknown(1, early), used(2, { at: DAY_START }));
  ledger.prune(DAY_START);
  assert.deepEqual([ledger.size, entry(ledger).count], [1, 2]);
});

test("after prune, only a question that needs the dropped records throws", () => {
  const ledger = ledgerOf(used(100, { at: DAY_START }), used(1));
  ledger.prune(NOW);
  ledger.prune(0);
  assert.throws(() => entry(ledger), { code: "bad-records", message: /tokens\.daily\.lab/ });
  assert.equal(mayLaunch(question({ records: ledger, subject: { account: "other" } })), null);
  const settings = organization({ lab: leaf({ since: NOW }) });
  assert.equal(entry(ledger, { settings }).count, 1);
  assert.throws(() => history({ settings, records: ledger, now: NOW, days: 1 }), {
    code: "bad-records",
  });
});

test("48 hours are enough for today in any zone, at the end of a 26-hour day too", () => {
  const now = Date.parse("2026-10-25T05:59:59Z");
  const ledger = ledgerOf(used(1, { at: "2026-10-24T04:00:00Z" }));
  ledger.prune(now - 48 * 3_600_000);
  const settings = organization({ lab: leaf({ reset: "06:00", timeZone: "Antarctica/Troll" }) });
  assert.equal(entry(ledger, { settings, now }).count, 1);
});

test("prune needs an instant", () => {
  assert.throws(() => ledgerOf().prune("yesterday"), { code: "bad-time" });
});

test("a disposed ledger throws bad-records, and may be disposed again", () => {
  const ledger = ledgerOf(used(1));
  ledger[Symbol.dispose]();
  ledger.dispose();
  const uses = [
    () => entry(ledger),
    () => ledger.append([]),
    () => ledger.prune(0),
    () => ledger.size,
  ];
  for (const use of uses) assert.throws(use, { code: "bad-records", message: /disposed/ });
});
