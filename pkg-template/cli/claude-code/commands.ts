import { type Command, Option } from "commander";
import { numberOrText, once, withAmount } from "../options.js";
import { status } from "./status.js";

const installer = () => import("./install.js");

const GROUPS = ["day", "week", "month", "model", "project"];

export function addClaudeCodeCommands(program: Command): void {
  program
    .command("usage")
    .description("show what Claude Code has used, in dollars and tokens")
    .option("--days <count>", "only the last so many days (default: all)", numberOrText)
    .addOption(new Option("--by <group>", "what a row is").choices(GROUPS).default("day"))
    .option("--time-zone <zone>", "an IANA name (default: this machine's)")
    .option("--claude-code [dir]", "Claude Code's config folder (default: this machine's)", once)
    .option("--org <file>", "take launch.limits.prices from this organization file")
    .option("--now <instant>", "act as at this RFC 3339 time, without later usage")
    .option("--json", "print the answer as JSON")
    .addHelpText("after", "\nExample:\n  daily-quota usage --by model --days 7")
    .action(async (options) => (await import("../usage/usage.js")).usage(options));

  withAmount(program.command("install").description("cap Claude Code: set a budget, add the hooks"))
    .addOption(new Option("--per <window>").choices(["day", "week", "month"]).default("day"))
    .addHelpText("after", "\nWith no amount, it shows recent days and suggests one.")
    .action(async (options) => (await installer()).install(options));

  program
    .command("uninstall")
    .description("take back what install added")
    .action(async () => (await installer()).uninstall());

  program
    .command("status")
    .description("show Claude Code's budgets in one line")
    .option("--org <file>", "the organization file (default: your own)")
    .option("--now <instant>", "act as at this RFC 3339 time, without later usage")
    .action(status);
}
