import assert from "node:assert/strict";
import { test } from "node:test";
import { report } from "daily-quota";
import { suggestedLimit, survey } from "daily-quota/survey";
import { budget, KEY_A, leaf, NOW, organization, used, withBudgets } from "../support/fixtures.js";

const records = [used(40), used(2, { account: "Ops" })];
const ask = (settings, more) =>
  survey({
    settings,
    lineages: [],
    now: Date.parse(NOW),
    timeZone: "UTC",
    records: () => records,
    ...more,
  });
const codesOf = ({ faults }) => faults.map(({ id, code }) => `${id} ${code}`);

test("each quota whose check fails is named, and the others are a report's", async () => {
  const daily = { early: leaf({ since: "2072-01-01T00:00:00Z" }), lab: leaf(), ops: leaf() };
  const found = await ask(withBudgets({ week: budget() }, daily));
  assert.deepEqual(codesOf(found), ["early bad-time", "ops bad-record", "week no-cost"]);
  const settings = organization({ lab: leaf() });
  assert.deepEqual(
    found.standings.map(({ entry }) => entry),
    report({ settings, records, now: NOW, detailed: true }),
  );
});

test("a broken leaf fails every check, and only a preview counts beside it", async () => {
  const settings = organization({ lab: leaf(), bare: 5 }, { [KEY_A]: leaf({ reset: "5am" }) });
  const found = await ask(settings);
  assert.deepEqual([found.failure.code, found.standings], ["bad-leaf", []]);
  assert.deepEqual(codesOf(found), ["bare bad-leaf", `${KEY_A} bad-leaf`]);
  const preview = await ask(settings, { only: { scope: "account", id: "lab" } });
  assert.deepEqual([preview.failure.code, preview.standings[0].entry.count], ["bad-leaf", 40]);
});

test("bad lineages fail every check, and so does a document that is none", async () => {
  const keyed = organization({ lab: leaf() }, { [KEY_A]: leaf() });
  assert.equal((await ask(keyed, { lineages: [["x"]] })).failure.code, "bad-lineages");
  assert.equal((await ask(null)).failure.code, "bad-settings");
});

test("only charted quotas have days", async () => {
  const charted = [{ scope: "account", id: "lab" }];
  const { standings } = await ask(organization({ other: leaf(), lab: leaf() }), { charted });
  assert.deepEqual(
    standings.map(({ days }) => [days.length, days.at(-1)?.count]),
    [
      [0, undefined],
      [30, 40],
    ],
  );
});

test("a suggested limit is a round number above the highest count", () => {
  const counts = [[], [0.01], [3, 16.4], [34_840_008]];
  assert.deepEqual(counts.map(suggestedLimit), [0, 1, 21, 44_000_000]);
});
