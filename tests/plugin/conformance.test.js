import { test } from "node:test";
import * as plugin from "daily-quota";
import { assertConforms, cases } from "../support/conformance.js";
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
