// `status`: one line, for a person or for Claude Code's status line.

import { existsSync } from "node:fs";
import { report } from "../../index.js";
import type { Entry } from "../../types.js";
import { print, printError } from "../output/terminal.js";
import { userFile } from "../sources/defaults.js";
import { Inputs, type Reading } from "../sources/inputs.js";
import { short, statusLine } from "./wording.js";

export async function status({
  org,
  now,
}: {
  org?: string | undefined;
  now?: string;
}): Promise<void> {
  if (org === undefined && !existsSync(userFile())) return print(await uncapped(now));
  const inputs = new Inputs({ org: org ?? userFile(), now, claudeCode: true });
  const entries = await entriesOf(inputs, { decides: true, isInClaudeCode: true });
  if (entries.length === 0) return print(await uncapped(now));
  print(statusLine(entries, inputs.isEnabled()));
  const rebuilt = inputs.transcripts?.notices.find(({ kind }) => kind === "rebuilt");
  if (rebuilt) printError(rebuilt.message);
}

/** The budgets and quotas that stop Claude Code. */
export async function entriesOf(inputs: Inputs, reading?: Reading): Promise<Entry[]> {
  const records = await inputs.records(1, reading);
  const subject = { account: inputs.claudeCodeAccount() };
  return inputs.located(() => report({ ...inputs.question(), records, subject }));
}

async function uncapped(now: string | undefined): Promise<string> {
  const { usageRows } = await import("../usage/rows.js");
  const { rows } = await usageRows({ days: 1, now, mayBeEmpty: true });
  return `${short(rows[0]?.cost ?? 0, "usd")} today · no budget`;
}
