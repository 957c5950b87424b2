import assert from "node:assert/strict";
import * as plugin from "daily-quota";
import * as model from "../tests/support/model.js";
import { workload } from "../tests/support/workload.js";
import { heading, race, ratioRow } from "./lib/measure.js";

const withoutWords = (answer) =>
  JSON.stringify(answer, (key, value) => (/advisory|message/.test(key) ? undefined : value));

async function compare(work, method, input, target, records = input.records) {
  const theirs = method === "mayLaunch" ? input : { ...input, subject: undefined };
  const ours = { ...theirs, records };
  const [answer, expected] = [plugin[method](ours), model[method](theirs)].map(withoutWords);
  assert.deepEqual(JSON.parse(answer), JSON.parse(expected));
  const times = await race(
    () => plugin[method](ours),
    () => model[method](theirs),
  );
  ratioRow(`\`${method}\`, ${work}`, times, target);
}

async function compareLedger(work, method, input, target) {
  const ledger = new plugin.Ledger();
  ledger.append(input.records);
  await compare(work, method, input, target, ledger);
  ledger.dispose();
}

const count = (records) => `${records.toLocaleString("en-US")} records`;

function withOffset(at, random) {
  const [minutes, offset] = random.pick([
    [330, "+05:30"],
    [-360, "-06:00"],
  ]);
  const wall = new Date(at + minutes * 60_000).toISOString();
  return wall.slice(0, 19) + random.pick(["", ".5", `${wall.slice(19, 23)}456`]) + offset;
}

heading("Arrays", "plain JavaScript");
for (const records of [10, 1000, 100_000, 1_000_000]) {
  const input = workload({ records });
  await compare(count(records), "mayLaunch", input, records < 100_000 ? 4 : 6);
  await compare(count(records), "report", input, records < 100_000 ? 4 : 6);
}
await compare(
  "10 records, 1 quota",
  "report",
  workload({ records: 10, accounts: 1, agents: 0 }),
  2,
);
const large = (options) => workload({ records: 100_000, ...options });
await compare("other offsets and precision", "report", large({ stamp: withOffset }), 2);
await compare("no keys, 1 quota", "mayLaunch", large({ accounts: 1, agents: 0 }), 4);
await compare("90 days of records", "report", large({ hours: 90 * 24 }), 4);
await compare("20% unknown turns", "report", large({ unknownShare: 0.2 }), 4);
await compare("500 quotas", "report", large({ accounts: 100, agents: 400 }), 4);
await compare("30 days", "history", { ...large({ hours: 30 * 24 }), days: 30 }, 2);
const mixed = large({ accounts: 3, agents: 3, shuffled: true, turns: true });
await compare("unordered, 3 accounts, 9 keys, a `turn` on each", "mayLaunch", mixed, 5);

/** A day, a week and a month in both units, beside an account's and a key's quota. */
const budgeted = (records) => workload({ records, hours: 30 * 24, budgets: true });
// Only the last hours are in every window, and a record costs most when it is.
const recent = large({ hours: 10, budgets: true });
await compare("6 budgets, 30 days of records", "mayLaunch", budgeted(100_000), 4);
await compare("6 budgets, records in every window", "report", recent, 4);
await compare("6 budgets, 10 records", "mayLaunch", budgeted(10), 2);

heading("Ledger: an index against a scan", "plain JavaScript on the array");
await compareLedger(count(1000), "mayLaunch", workload({ records: 1000 }), 2);
await compareLedger(count(100_000), "mayLaunch", large(), 1000);
await compareLedger(count(1_000_000), "mayLaunch", workload({ records: 1_000_000 }), 1000);
await compareLedger("500 quotas", "report", large({ accounts: 100, agents: 400 }), 20);
await compareLedger("30 days", "history", { ...large({ hours: 30 * 24 }), days: 30 }, 20);

heading("Ledger: six budgets against one daily quota", "one daily quota");
for (const records of [100_000, 1_000_000]) {
  const input = budgeted(records);
  using ledger = new plugin.Ledger();
  ledger.append(input.records);
  const { tokens, budgets } = input.settings.launch.limits;
  const { account } = input.subject;
  const asking = (limits) => {
    const question = { ...input, settings: { launch: { limits } }, records: ledger };
    return () => plugin.mayLaunch(question);
  };
  const daily = { [account]: tokens.daily[account] };
  const times = await race(asking({ budgets }), asking({ tokens: { daily } }));
  ratioRow(`\`mayLaunch\`, ${count(records)}`, times, 1 / 3);
}
