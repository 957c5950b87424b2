// `report` and `history`.

import * as plugin from "../index.js";
import { Inputs, type Options } from "./inputs.js";
import { printJson } from "./terminal.js";

// Loading the table code would be a tenth of a run with `--json`.
const views = () => import("./views.js");

export async function report(options: Options): Promise<void> {
  const inputs = new Inputs(options);
  const entries = plugin.report({ records: await inputs.records(1), ...inputs.question() });
  if (options.json) printJson(entries);
  else (await views()).showReport(entries, inputs);
}

export async function history(options: Options & { days: number }): Promise<void> {
  const [inputs, { days }] = [new Inputs(options), options];
  const input = { records: await inputs.records(days), ...inputs.question() };
  const histories = plugin.history({ ...input, days, detailed: !options.json });
  if (options.json) printJson(histories);
  else (await views()).showHistory(histories, plugin.report({ ...input, records: [] }));
}
