// The same host on each side, so that only the plug-in and its ledger differ.

import assert from "node:assert/strict";
import * as plugin from "daily-quota";
import { createLimits } from "daily-quota/host";
import * as model from "../tests/support/model.js";
import { workload } from "../tests/support/workload.js";
import { heading, race, ratioRow } from "./lib/measure.js";

heading("The host's `mayLaunch`", "the plain JavaScript plug-in");
for (const [length, inLedger] of [[10], [5000], [300_000], [300_000, true]]) {
  const shape = { accounts: 3, agents: 7, hours: 60, keyShare: 0.6, seed: 101 };
  const { settings, lineages, subject, records, now } = workload({ records: length, ...shape });
  const ledger = new plugin.Ledger();
  ledger.append(records);
  const side = (check, source) => {
    const limits = createLimits({
      plugins: { "daily-quota": { ...check, interfaceVersion: 2 } },
      settings: () => settings,
      records: () => source,
      lineages: () => lineages,
      now: () => now,
    });
    return () => limits.mayLaunch({ harness: "claude-code", modelKeyId: subject.modelKeyId });
  };
  const sides = [side(plugin, inLedger ? ledger : records), side(model, records)];
  for (const ask of sides) assert.equal((await ask()).allowed, true);
  const work = `${length.toLocaleString("en-US")} records${inLedger ? " in a ledger" : ""}`;
  ratioRow(work, await race(...sides), 2);
  ledger.dispose();
}
