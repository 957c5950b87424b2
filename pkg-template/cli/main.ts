import { reason } from "../input/given.js";
import { answerFailure, answerHook } from "./claude-code/hook.js";
import { status } from "./claude-code/status.js";
import { printError } from "./output/terminal.js";
import { withDefaults } from "./sources/defaults.js";

export async function main(words: string[]): Promise<void> {
  try {
    await (runAsInstalled(words) ?? (await import("./program.js")).run(words));
  } catch (thrown) {
    if (words.includes("--hook")) return answerFailure(thrown);
    // Commander has printed its own error.
    if (!String(Object(thrown).code).startsWith("commander.")) printError(reason(thrown));
    process.exitCode = 2;
  }
}

/** Claude Code runs these two at every step, and loading the parser would add a tenth to each. */
function runAsInstalled(words: string[]): Promise<void> | undefined {
  const org = words.at(-2) === "--org" ? words.at(-1) : undefined;
  const command = (org === undefined ? words : words.slice(0, -2)).join("\0");
  if (command === "status") return status({ org });
  if (command === "check\0--hook") return answerHook(withDefaults({ org, harness: "claude-code" }));
  return undefined;
}
