// `usage`: what Claude Code has used, with no quota and no file.

import { existsSync } from "node:fs";
import { print, printError, printJson, withProgress } from "../output/terminal.js";
import { withDefaults } from "../sources/defaults.js";
import { Inputs, type Options } from "../sources/inputs.js";
import { type By, type UsageQuestion, usageRows } from "./rows.js";

type UsageOptions = Partial<Options> & Pick<UsageQuestion, "days" | "timeZone"> & { by: By };

export async function usage(options: UsageOptions): Promise<void> {
  const { org } = withDefaults(options);
  const hasFile = options.org !== undefined || existsSync(org);
  const settings = hasFile ? new Inputs({ org }).organization.value : undefined;
  const prices = settings?.launch?.limits?.prices;
  const { rows, notices } = await withProgress((onProgress) =>
    usageRows({ ...options, prices, mayBeEmpty: true, onProgress }),
  );
  if (options.json) printJson(rows);
  else (await import("./table.js")).printUsage(rows, options.by, options.days);
  for (const { message } of notices) (options.json ? printError : print)(message);
}
