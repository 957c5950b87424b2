// A budget in the user's own file stops nothing until `install` has added its hooks.

import { readFileSync } from "node:fs";
import { readJsonFile } from "../../files/json-file.js";
import { isHandWritten, isOurHook, settingsFile } from "../claude-code/entries.js";
import { type ClaudeSettings, hooksIn } from "../claude-code/merge.js";

export function hookNotices(): string[] {
  const file = settingsFile();
  try {
    const hooks = hooksIn(readJsonFile<ClaudeSettings>(file, readFileSync(file)).value);
    if (hooks.some((hook) => isOurHook(hook) || isHandWritten(hook))) return [];
  } catch {
    // Claude Code runs no hook from a file that cannot be read.
  }
  return [
    `Claude Code does not obey these limits yet, as ${file} has no hook. Save them, and run \`daily-quota install\`.`,
  ];
}
