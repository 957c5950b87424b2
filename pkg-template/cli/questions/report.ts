// `report` and `history`.

import { documentOf, quotasOf } from "../../document/levels.js";
import { millisOf } from "../../document/moment.js";
import * as plugin from "../../index.js";
import { QuotaError } from "../../input/error.js";
import type { Budget, Entry, Input, Uncovered } from "../../types.js";
import { printJson } from "../output/terminal.js";
import { Inputs, type Options } from "../sources/inputs.js";
import type { Standing } from "./views.js";

// Loading the table code would be a tenth of a run with `--json`.
const views = () => import("./views.js");

export async function report(options: Options): Promise<void> {
  const inputs = new Inputs(options);
  const input = { records: await inputs.records(1), ...inputs.question() };
  const entries = inputs.located(() => plugin.report(input));
  if (options.json) printJson(entries);
  else (await views()).showReport(entries, uncoveredToday(input, entries), inputs);
}

/** Today is the first quota's, or else this machine's. */
function uncoveredToday(input: Input, [first]: Entry[]): Uncovered[] {
  const from = first?.dayStart ?? new Date(millisOf(input.now)).setHours(0, 0, 0, 0);
  if (input.records instanceof plugin.Ledger) return input.records.uncovered({ ...input, from });
  using ledger = new plugin.Ledger();
  ledger.append(input.records);
  return ledger.uncovered({ ...input, from });
}

export async function history(options: Options & { days: number }): Promise<void> {
  const [inputs, { days }] = [new Inputs(options), options];
  const input = { records: await inputs.records(days), ...inputs.question() };
  const histories = plugin.history({ ...input, days, detailed: !options.json });
  if (options.json) printJson(histories);
  else (await views()).showHistory(histories, standing({ ...input, strict: false }));
}

/** A history can be shown of records that have no cost, where a report cannot. */
function standing(input: Input): Standing[] {
  try {
    return plugin.report(input);
  } catch (thrown) {
    if (!(thrown instanceof QuotaError && thrown.code === "no-cost")) throw thrown;
  }
  const inTokens = quotasOf(input.settings).filter(({ leaf }) => (leaf as Budget).unit !== "usd");
  const counted = plugin.report({ ...input, settings: documentOf(inTokens) }).values();
  return plugin
    .report({ ...input, records: [] })
    .map(({ count: _, ...entry }) =>
      entry.unit === "usd" ? entry : (counted.next().value as Entry),
    );
}
