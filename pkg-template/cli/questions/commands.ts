import { type Command, Option } from "commander";
import { answerHook } from "../claude-code/hook.js";
import { numberOrText, withSources } from "../options.js";
import { check } from "./check.js";
import { history, report } from "./report.js";

const HOOK_EXAMPLE = `
Exits 0 when allowed. Exits 2, with the reason on standard error, when refused or when anything fails.

Examples:
  daily-quota check --records usage.jsonl --account personal
  daily-quota check --claude-code --org ~/organization.json`;

export function addQuestionCommands(program: Command): void {
  const question = (name: string, description: string) =>
    withSources(program.command(name).description(description)).option(
      "--json",
      "print the answer as JSON",
    );

  question("report", "show where each quota and budget stands")
    .addHelpText("after", "\nExample:\n  daily-quota report --claude-code")
    .action(report);

  question("history", "show each quota's last days")
    .option("--days <count>", "how many days", numberOrText, 7)
    .addHelpText("after", "\nExample:\n  daily-quota history --records usage.jsonl --days 30")
    .action(history);

  question("check", "say whether a launch may start")
    .option("--key <id>", "the launch's model key")
    .option("--harness <name>", "pi for a launch that runs on no account", "claude-code")
    .addOption(new Option("--hook", "answer as a Claude Code hook").conflicts("json"))
    .addHelpText("after", HOOK_EXAMPLE)
    .action((options) => (options.hook ? answerHook(options) : check(options)));
}
