import { type Command, CommanderError } from "commander";
import { reason } from "../input/given.js";
import { withDefaults } from "./defaults.js";
import { answerHook } from "./hook.js";
import { createProgram } from "./program.js";
import { printError } from "./terminal.js";

export async function main(argv: string[]): Promise<void> {
  // A reader that leaves early, such as `head`, must not change the exit code.
  process.stdout.on("error", () => {});
  const run = async () => {
    try {
      await createProgram().hook("preAction", fillDefaults).parseAsync(argv);
    } catch (thrown) {
      if (!(thrown instanceof CommanderError && thrown.exitCode === 0)) throw thrown;
    }
  };
  // A hook with a misspelt option must stop Claude Code too, so this comes before parsing.
  if (argv.includes("--hook") && !argv.some((word) => word === "--help" || word === "-h")) {
    return answerHook(run);
  }
  try {
    await run();
  } catch (thrown) {
    if (!(thrown instanceof CommanderError)) printError(reason(thrown));
    process.exitCode = 2;
  }
}

function fillDefaults(_program: Command, command: Command): void {
  const source = command.getOptionValueSource("org");
  if (source === undefined) return;
  const { org, ...others } = command.opts();
  Object.assign(command.opts(), withDefaults({ ...others, ...(source === "cli" && { org }) }));
}
