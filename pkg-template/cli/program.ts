import { Command, CommanderError } from "commander";
import { version } from "../generated/version.js";
import { tzdbVersion } from "../index.js";
import { addCeilingsCommands } from "./ceilings/commands.js";
import { addClaudeCodeCommands } from "./claude-code/commands.js";
import { addEditCommands } from "./edits/commands.js";
import { write } from "./output/terminal.js";
import { addQuestionCommands } from "./questions/commands.js";
import { addSettingsCommand } from "./settings/commands.js";

const EXAMPLES = `
Examples:
  daily-quota usage
  daily-quota install --usd 20
  daily-quota settings
  daily-quota set --account personal --limit 40M --reset 05:00 --time-zone America/Chicago
  daily-quota set --budget monthly --usd 200 --per month
  daily-quota report --claude-code
  daily-quota history --records usage.jsonl --days 30
  daily-quota check --records usage.jsonl --account personal && claude
  daily-quota move --key 0a1b2c3d4e5f --to 5f4e3d2c1b0a --lineages lineages.json`;

export async function run(words: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(words, { from: "user" });
  } catch (thrown) {
    if (!(thrown instanceof CommanderError && thrown.exitCode === 0)) throw thrown;
  }
}

function createProgram(): Command {
  const program = new Command("daily-quota")
    .description("Exact quotas and budgets for LLM agents.")
    .version(`daily-quota ${version} (zone rules ${tzdbVersion})`)
    .addHelpText("after", EXAMPLES)
    .configureOutput({ writeOut: write })
    .exitOverride();

  addClaudeCodeCommands(program);
  addQuestionCommands(program);
  addSettingsCommand(program);
  addEditCommands(program);
  addCeilingsCommands(program);
  return program;
}
