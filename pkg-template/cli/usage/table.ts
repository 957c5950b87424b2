// Rows of usage as a table with bars.

import { styleText } from "node:util";
import { printTable } from "../output/table.js";
import { amount, bar, print, printable } from "../output/terminal.js";
import type { By, UsageRow } from "./rows.js";

const HEADS = { day: "Day", week: "Week of", month: "Month", model: "Model", project: "Project" };

export function printUsage(rows: UsageRow[], by: By, days?: number): void {
  if (rows.length === 0) {
    const period = days === undefined ? "" : days === 1 ? " today" : ` in the last ${days} days`;
    print(`Claude Code's transcripts show no usage${period}.`);
    return;
  }
  const most = (field: "cost" | "tokens") => rows.reduce((n, row) => Math.max(n, row[field]), 0);
  const [mostCost, mostTokens] = [most("cost"), most("tokens")];
  const dollars = ({ cost, estimated }: Pick<UsageRow, "cost" | "estimated">) =>
    (estimated ? "≈ " : "") + amount(cost, "usd");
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
