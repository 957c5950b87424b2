// What budgets say, and what a ledger keeps for them. Their counts are checked against the model.

import assert from "node:assert/strict";
import { test } from "node:test";
import { history, Ledger, mayLaunch, report } from "daily-quota";
import {
  budget,
  KEY_A,
  KEY_B,
  leaf,
  NOW,
  question,
  unknown,
  used,
  withBudgets,
} from "../support/fixtures.js";
import { seeded } from "../support/random.js";

const costing = (cost, fields) => used(1, { cost, ...fields });
const asking = (budgets, records, daily) =>
  question({ settings: withBudgets(budgets, daily), records });
const advisory = (fields, ...records) => report(asking({ b: budget(fields) }, records))[0].advisory;

function ledgerOf(records) {
  const ledger = new Ledger();
  ledger.append(records);
  return ledger;
}

test("a sentence names the window and the unit, and the date of a reset that is far off", () => {
  const zone = "America/Chicago";
  for (const [fields, expected] of [
    [{}, `$16.40 of this week's $20.00 used. It resets on Monday at 05:00 ${zone}.`],
    [
      { on: "wednesday" },
      `$16.40 of this week's $20.00 used. It resets on Wednesday at 05:00 ${zone} (2026-06-17).`,
    ],
    [
      { per: "month" },
      `$16.40 of this month's $20.00 used. It resets on 2026-07-01 at 05:00 ${zone}.`,
    ],
    [{ per: "day" }, `$16.40 of today's $20.00 used. It resets at 05:00 ${zone}.`],
    [
      { per: "hour", unit: "tokens", limit: 2000 },
      `1,700 of this hour's 2,000 tokens used. It resets at 14:00 ${zone}.`,
    ],
  ]) {
    assert.equal(advisory(fields, used(1700, { cost: 16.4 })), expected);
  }
});

test("dollars are never rounded up to the limit, and show as finely as the limit is set", () => {
  assert.match(advisory({}, costing(19.999)), /^\$19\.99 of this week's \$20\.00/);
  assert.match(advisory({ limit: 0.005 }, costing(0.0042)), /^\$0\.004 of this week's \$0\.005/);
  assert.match(advisory({ limit: 2000 }, costing(1900), unknown(1)), /^At least \$1,900\.00 of/);
});

test("a refusal says what still works only if that is so", () => {
  const message = (budgets, daily) =>
    mayLaunch(asking(budgets, [used(100, { cost: 20 })], daily)).message;
  const own = budget({ account: "lab" });
  assert.equal(
    message({ own }),
    `Budget "own" is spent. $20.00 of this week's $20.00 used. It resets on Monday at 05:00 America/Chicago. This budget does not stop launches for other accounts.`,
  );
  for (const refusal of [
    message({ all: budget() }),
    message({ own, all: budget() }),
    message({ all: budget({ per: "day" }) }, { lab: leaf() }),
  ]) {
    assert.doesNotMatch(refusal, /other accounts/);
  }
});

test("no sentence promises a reset that another spent limit outlasts", () => {
  const records = [used(100, { cost: 20 })];
  const month = budget({ per: "month", account: "lab" });
  const later =
    'Budget "month" is at its limit, and refuses launches until it resets on 2026-07-01 at 05:00 America/Chicago.';
  const refusal = mayLaunch(
    asking({ week: budget({ account: "lab" }), month }, records, { lab: leaf() }),
  );
  assert.equal(
    refusal.message,
    `Daily quota spent. Account "lab" has used 100 of today's 100 tokens. ${later} This quota does not stop launches for other accounts.`,
  );
  const [near] = report(asking({ month }, records, { lab: leaf({ limit: 110 }) }));
  assert.ok(near.advisory.endsWith(`110 tokens. ${later}`));
  const closed = mayLaunch(asking({ closed: budget({ limit: 0 }) }, records, { lab: leaf() }));
  assert.match(
    closed.message,
    /tokens\. Budget "closed" has a limit of 0, so waiting will not help\.$/,
  );
});

test("a detailed report has the sentence that a launch is told once the quota is spent", () => {
  const [entry] = report({ ...asking({ b: budget() }, [costing(1)]), detailed: true });
  assert.equal(entry.refusal, mayLaunch(asking({ b: budget() }, [costing(20)])).message);
});

test("no-cost names the budget and its mend, in an array and in a ledger", () => {
  for (const records of [[used(5)], ledgerOf([used(5)])]) {
    assert.throws(() => mayLaunch(asking({ b: budget() }, records)), {
      message: /^no-cost: launch\.limits\.budgets\.b .*Resetting the budget mends this/,
    });
    assert.equal(
      mayLaunch(asking({ b: budget({ since: "2026-06-10T18:00:01Z" }) }, records)),
      null,
    );
  }
});

test("a ledger keeps a total over everyone right through appends, prunes and many windows", () => {
  const [ledger, records] = [new Ledger(), []];
  for (let hour = 0; hour < 60; hour++) {
    const now = Date.parse(NOW) + hour * 3_600_000;
    const batch = [0, 90].map((minutes) =>
      costing(0.25, { at: new Date(now - minutes * 60_000), account: `a${hour % 7}` }),
    );
    records.push(...batch, unknown(hour, { at: new Date(now), account: null }));
    ledger.append(records.slice(-3));
    const input = {
      settings: withBudgets({ hour: budget({ per: "hour" }), day: budget({ per: "day" }) }),
      now,
    };
    if (hour % 25 === 0) ledger.prune(ledger.keepFrom(input));
    assert.deepEqual(report({ ...input, records: ledger }), report({ ...input, records }));
  }
});

test("keepFrom is the start of the earliest window, whatever its since", () => {
  const keepFrom = (settings) => new Ledger().keepFrom({ settings, now: NOW });
  const month = budget({ per: "month", on: 31, key: KEY_A, since: NOW });
  assert.equal(
    keepFrom(withBudgets({ month, week: budget() }, { lab: leaf() })),
    "2026-05-31T10:00:00.000Z",
  );
  assert.equal(keepFrom({}), NOW);
});

test("after a prune under a fast clock, a ledger answers again once it has what it needs", () => {
  const ledger = ledgerOf([used(5)]);
  const count = (now) => report(question({ records: ledger, now }))[0].count;
  ledger.prune("2027-06-08T18:00:00Z");
  assert.throws(() => count(NOW), { code: "bad-records", message: /Clear it/ });
  ledger.append([used(7, { at: "2026-06-11T12:00:00Z" })]);
  assert.equal(count("2026-06-11T13:00:00Z"), 7);
  ledger.clear();
  ledger.append([used(5)]);
  assert.equal(count(NOW), 5);
});

test("a prune also stands for earlier records that were never appended", () => {
  const ledger = ledgerOf([used(5)]);
  ledger.prune("2026-06-09T00:00:00Z");
  assert.throws(() => history(question({ records: ledger, days: 7 })), { code: "bad-records" });
});

test("uncovered is the usage that neither an account's quota nor a key's counts", () => {
  const records = [
    used(1),
    used(2, { account: "other" }),
    used(4, { account: "other", modelKeyId: KEY_A }),
    used(8, { account: null, modelKeyId: KEY_B }),
    used(16, { account: "other", at: "2026-06-09T00:00:00Z" }),
  ];
  const uncovered = (budgets, more = []) =>
    ledgerOf([...records, ...more]).uncovered({
      settings: withBudgets(budgets, { lab: leaf() }, { [KEY_A]: leaf(), [KEY_B]: leaf() }),
      lineages: [[KEY_A]],
      from: "2026-06-10T10:00:00Z",
    });
  assert.deepEqual(uncovered({}), [
    { account: null, tokens: 8, atMost: false },
    { account: "other", tokens: 2, atMost: false },
  ]);
  assert.deepEqual(uncovered({}, [used(1, { modelKeyId: KEY_A })])[1], {
    account: "other",
    tokens: 6,
    atMost: true,
  });
  assert.deepEqual(uncovered({ all: budget() }), []);
});

test("a ledger counts many budgets over everyone as an array does, through any appends", () => {
  const { below } = seeded(5);
  const ago = (most) => new Date(Date.parse(NOW) - below(most) * 60_000);
  const [ledger, records] = [new Ledger(), []];
  for (let round = 0; round < 24; round++) {
    const record = () =>
      used(below(100), { at: ago(round % 3 ? 9000 : 2), account: `a${below(3) * below(30)}` });
    const more = Array.from({ length: round % 2 ? 3 : 1500 }, () => ({
      ...record(),
      cost: below(2) ? 1 : undefined,
    }));
    records.push(...more);
    ledger.append(more);
    // The same edges come up again, beside new ones.
    const since = (index) => (index % 2 ? new Date(Date.parse(NOW) - index * 60_000) : ago(3000));
    const budgets = Array.from({ length: [2, 150, 9][below(3)] }, (_, index) =>
      budget({ unit: "tokens", since: since(index) }),
    );
    const until = round % 4 ? undefined : ago(600);
    const input = { settings: withBudgets({ ...budgets }), now: NOW, until, days: 1 + below(80) };
    for (const ask of [report, history, report]) {
      ledger.append([records[records.push(record()) - 1]]);
      assert.deepEqual(ask({ ...input, records: ledger }), ask({ ...input, records }));
    }
  }
});

test("a bad threshold is named by its place and its value", () => {
  const settings = withBudgets({ b: budget({ warnAt: [50, 100] }) });
  assert.throws(() => report(question({ settings })), {
    message: /^bad-leaf: launch\.limits\.budgets\.b\.warnAt\[1\] is 100, /,
  });
});

test("unknown turns are distinct in any order", () => {
  const { below, pick } = seeded(9);
  for (let round = 0; round < 300; round++) {
    const name = pick([Number, String, (turn) => pick([turn, `${turn}`])]);
    let turn = 5;
    const turns = Array.from({ length: 12 }, () => {
      turn = below(10) ? turn + below(3) : below(turn);
      return name(turn);
    });
    const [{ unknownTurns }] = report(question({ records: turns.map((it) => unknown(it)) }));
    assert.equal(unknownTurns, new Set(turns).size);
  }
});
