// `usage`: what Claude Code has used, with no quota and no file.

import { existsSync } from "node:fs";
import { styleText } from "node:util";
import { withDefaults } from "./defaults.js";
import { Inputs, type Options } from "./inputs.js";
import { bar, printTable } from "./table.js";
import { amount, print, printable, printError, printJson, withProgress } from "./terminal.js";
import { type By, type UsageQuestion, type UsageRow, usageRows } from "./usage-rows.js";

type UsageOptions = Partial<Options> & Pick<UsageQuestion, "days" | "timeZone"> & { by: By };

const HEADS = { day: "Day", week: "Week of", month: "Month", model: "Model", project: "Project" };

export async function usage(options: UsageOptions): Promise<void> {
  const { org } = withDefaults(options);
  const hasFile = options.org !== undefined || existsSync(org);
  const settings = hasFile ? new Inputs({ org }).organization.value : undefined;
  const prices = settings?.launch?.limits?.prices;
  const { rows, notices } = await withProgress((onProgress) =>
    usageRows({ ...options, prices, mayBeEmpty: true, onProgress }),
  );
  if (options.json) printJson(rows);
  else printUsage(rows, options.by);
  for (const { message } of notices) (options.json ? printError : print)(message);
}

export function printUsage(rows: UsageRow[], by: By): void {
  if (rows.length === 0) {
    print("No usage was found in Claude Code's transcripts.");
    return;
  }
  const most = (field: "cost" | "tokens") => rows.reduce((n, row) => Math.max(n, row[field]), 0);
  const [mostCost, mostTokens] = [most("cost"), most("tokens")];
  const dollars = ({ cost, estimated }: Pick<UsageRow, "cost" | "estimated">) =>
    (estimated ? "≈ " : "") + amount(Math.round(cost * 100) / 100, "usd");
  const lines = rows.map((row) => [
    printable(row.key),
    dollars(row),
    bar(row.cost, mostCost || 1),
    amount(row.tokens, "tokens"),
    bar(row.tokens, mostTokens || 1),
  ]);
  const cost = rows.reduce((sum, row) => sum + row.cost, 0);
  const tokens = rows.reduce((sum, row) => sum + row.tokens, 0);
  const estimated = rows.some((row) => row.estimated);
  const total = ["Total", dollars({ cost, estimated }), "", amount(tokens, "tokens"), ""];
  lines.push(total.map((cell) => styleText("bold", cell)));
  printTable([HEADS[by], "Cost", "", "Tokens", ""], lines, { right: [1, 3] });
}
