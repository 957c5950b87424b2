import { test } from "node:test";
import * as plugin from "daily-quota";
import { assertConforms, assertPruneConforms, cases } from "../support/conformance.js";
import { outcome } from "../support/fixtures.js";

function inLedger(input) {
  const records = new plugin.Ledger();
  records.append(input.records);
  return { ...input, records };
}

for (const example of cases) {
  test(example.name, () => {
    const { call, input } = example;
    assertConforms(
      example,
      outcome(() => plugin[call](input)),
    );
    assertConforms(
      example,
      outcome(() => plugin[call](inLedger(input))),
    );
    if (!example.error || !input.subject) return;
    for (const other of [plugin.mustStop, plugin.report]) {
      assertConforms(
        example,
        outcome(() => other(input)),
      );
    }
  });
}

for (const example of cases.filter(({ pruned }) => pruned)) {
  test(`pruned: ${example.name}`, () => {
    const input = inLedger(example.input);
    const [ledger, ask] = [input.records, () => outcome(() => plugin[example.call](input))];
    const keepFrom = ledger.keepFrom(input);
    ledger.prune(example.pruned.prune ?? keepFrom);
    const seen = { keepFrom, size: ledger.size, afterPrune: ask() };
    ledger.clear();
    ledger.append(example.input.records);
    assertPruneConforms(example, { ...seen, afterRefill: ask() });
  });
}
