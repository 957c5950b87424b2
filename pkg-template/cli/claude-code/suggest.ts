// `install` with no amount: what recent days cost, and a budget to go with them.

import { suggestedLimit } from "../../survey/suggestion.js";
import type { Settings } from "../../types.js";
import { amount, print, printError, withProgress } from "../output/terminal.js";
import { usageRows } from "../usage/rows.js";
import { printUsage } from "../usage/table.js";
import type { Cap } from "./budgets.js";
import { short } from "./wording.js";

/** How many days to look back, and the dollars to suggest when they hold no usage. */
const BASIS = { day: [14, 20], week: [56, 100], month: [180, 400] } as const;

export async function suggest(per: Cap["per"], settings: Settings): Promise<void> {
  const [days, usual] = BASIS[per];
  const [by, prices] = [per, settings.launch?.limits?.prices];
  const { rows, notices } = await withProgress((onProgress) =>
    usageRows({ days, by, prices, mayBeEmpty: true, onProgress }),
  );
  const most = Math.max(0, ...rows.map(({ cost }) => cost));
  if (most > 0) printUsage(rows, by);
  for (const { message } of notices) printError(message);

  const usd = most > 0 ? suggestedLimit([most]) : usual;
  const found =
    most > 0 ? `Your dearest ${by} cost ${amount(most, "usd")}` : "Claude Code has spent nothing";
  print(
    `${found} in the last ${days} days. Nothing is capped yet. To stop at ${short(usd, "usd")} a ${per}, run:`,
  );
  print(`  daily-quota install --usd ${usd}${per === "day" ? "" : ` --per ${per}`}`);
}
