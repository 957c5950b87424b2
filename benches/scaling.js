// Each piece of work at two sizes, one ten times the other.

import { Ledger, report } from "daily-quota";
import { NOW, workload } from "../tests/support/workload.js";
import { heading, race, ratioRow } from "./lib/measure.js";

const reporting = (input) => () => report({ ...input, subject: undefined });

const filling = (append, shape) => (records) => {
  const input = workload({ records, seed: 67, ...shape });
  return () => {
    const ledger = new Ledger();
    append(ledger, input.records);
    reporting({ ...input, records: ledger })();
    ledger.dispose();
  };
};

const manyQuotas = (records) =>
  workload({ records, accounts: records / 200, agents: records / 200 });

function oneLineage(records) {
  const input = workload({ records, agents: records / 1000, unknownShare: 0 });
  for (const [index, leaf] of Object.values(input.settings.launch.limits.tokens.keys).entries()) {
    leaf.since = new Date(NOW - index * 1000).toISOString();
  }
  return { ...input, lineages: [input.lineages.flat()] };
}

/** Each has its own `since`, so no two share a count. */
function manyBudgets(records) {
  const input = workload({ records, budgets: true });
  const { limits } = input.settings.launch;
  const kinds = Object.values(limits.budgets);
  const budget = (_, index) => ({
    ...kinds[index % kinds.length],
    since: new Date(NOW - index * 60_000),
  });
  limits.budgets = { ...Array.from({ length: records / 1000 }, budget) };
  return input;
}

const MONTH = { budgets: true, hours: 30 * 24 };
const atOnce = (ledger, records) => ledger.append(records);

const WORK = {
  "an array": (records) => reporting(workload({ records, seed: 67 })),
  "a quota for every 100 records": (records) => reporting(manyQuotas(records)),
  "a quota for every 1,000, all on one lineage": (records) => reporting(oneLineage(records)),
  "an array of unknown turns": (records) => reporting(workload({ records, unknownShare: 1 })),
  "an array, with budgets": (records) => reporting(workload({ records, ...MONTH })),
  "a budget for every 1,000": (records) => reporting(manyBudgets(records)),
  "a ledger, one append": filling(atOnce),
  "a ledger with budgets, unordered": filling(atOnce, { ...MONTH, shuffled: true }),
  "a ledger, in reverse order": filling((ledger, records) => ledger.append(records.toReversed())),
  "a ledger, an append each": filling((ledger, records) => {
    for (const record of records) ledger.append([record]);
  }),
};

heading("Growth from 100,000 records", "1,000,000 records");
for (const [work, prepare] of Object.entries(WORK)) {
  ratioRow(work, await race(prepare(1e5), prepare(1e6), { rounds: 3 }));
}
