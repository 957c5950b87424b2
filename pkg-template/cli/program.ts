import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { parseDollars, parseLimit } from "../document/parse-limit.js";
import { version } from "../generated/version.js";
import { tzdbVersion } from "../index.js";
import { addCeilingsCommands } from "./ceilings-commands.js";
import { check } from "./check.js";
import { answerHook } from "./claude-code/hook.js";
import { status } from "./claude-code/status.js";
import { withDefaults } from "./defaults.js";
import { history, report } from "./questions.js";
import { write } from "./terminal.js";

// A question loads no lock code.
const edits = () => import("./edits.js");
const installer = () => import("./claude-code/install.js");

const GROUPS = ["day", "week", "month", "model", "project"];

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

const HOOK_EXAMPLE = `
Exits 0 when allowed. Exits 2, with the reason on standard error, when refused or when anything fails.

Examples:
  daily-quota check --records usage.jsonl --account personal
  daily-quota check --claude-code --org ~/organization.json`;

const SET_EXAMPLES = `
Examples:
  daily-quota set --account personal --limit 40M
  daily-quota set --budget lab-month --usd 500 --per month --on 15 --account lab --warn-at 50,90`;

/** A second source would replace the first, and an empty name is an unset shell variable. */
function once(path: string, earlier: unknown): string {
  if (earlier !== undefined) throw new InvalidArgumentError("Give this option only once.");
  if (path.trim() === "") throw new InvalidArgumentError("Expected a path.");
  return path;
}

/** Whatever is not digits stays text, for the core to read or refuse. */
const numberOrText = (text: string) => (/^\d+$/.test(text) ? Number(text) : text);

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError("Expected a number from 0 to 65535.");
}

const percentages = (text: string) =>
  text.split(",").map((one) => numberOrText(one.trim().replace(/%$/, "")));

/** A shell reads an unquoted `$20` as `0`, so dollars are a flag of their own. */
const withAmount = (command: Command) =>
  command
    .addOption(
      new Option("--usd <dollars>", "in dollars, such as 20 or 7.50")
        .argParser(parseDollars)
        .conflicts("tokens"),
    )
    .option("--tokens <count>", "in tokens, such as 40M or 40,000,000", parseLimit);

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

  const command = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .hook("preAction", (own) => void Object.assign(own.opts(), withDefaults(own.opts())))
      .option("--org <file>", "the organization file (default: ./organization.json, else your own)")
      .option("--lineages <file>", "a JSON array with one array of key ids per agent")
      .option("--now <instant>", "act as at this RFC 3339 time, without later records");

  const store = (flags: string, description: string) =>
    new Option(flags, description).argParser(once).conflicts(["records", "claudeCode"]);

  const counting = (name: string, description: string) =>
    command(name, description)
      .option("--records <file>", "usage records as JSON or JSON Lines; - for standard input", once)
      .option(
        "--claude-code [dir]",
        "read Claude Code's transcripts as the records of --account",
        once,
      )
      .addOption(store("--sqlite <file>", "the usage that hosts share in this database"))
      .addOption(store("--redis <url>", "the same, in this Redis").conflicts("sqlite"))
      .option("--name <name>", 'the hosts\' name for their usage there (default: "default")')
      .option("--account <name>", "the account (default: the file's launch.account.name)");

  const question = (name: string, description: string) =>
    counting(name, description).option("--json", "print the answer as JSON");

  const edit = (name: string, description: string) =>
    command(name, description).option("--revision <hash>", "refuse if the file has since changed");

  const editQuota = (name: string, description: string) =>
    edit(name, description)
      .option("--account <name>", "the account's quota (default: the file's launch.account.name)")
      .addOption(new Option("--key <id>", "the model key's quota").conflicts("account"))
      .addOption(
        name === "set"
          ? new Option("--budget <name>", "the budget, whose owner --account or --key then names")
          : new Option("--budget <name>", "the budget").conflicts(["account", "key"]),
      );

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
    .action(async (options) => (await import("./usage.js")).usage(options));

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

  counting("settings", "serve a page that shows the limits live, and edits them")
    .option("--port <number>", "a port of 127.0.0.1 (default: any free one)", port)
    .action(async (options, own) => {
      const { settings } = await import("./settings/command.js");
      await settings(options, own.getOptionValueSource("org") === "cli");
    });

  withAmount(editQuota("set", "add a quota or a budget, or change it"))
    .addOption(
      new Option("--limit <tokens>", "a daily quota's tokens, such as 40M or 40,000,000")
        .argParser(parseLimit)
        .conflicts("tokens"),
    )
    .option("--per <window>", "a budget's hour, day, week or month (default for a new one: day)")
    .option(
      "--on <day>",
      "the weekday or the date on which it starts (default: monday, or 1)",
      (text) => numberOrText(text.toLowerCase()),
    )
    .option(
      "--warn-at <list>",
      "a budget's thresholds in percent, such as 50,90 (default: 80)",
      percentages,
    )
    .option("--reset <HH:MM>", "when the day starts (default for a new quota: 00:00)")
    .option("--time-zone <zone>", "an IANA name (default for a new quota: this machine's)")
    .addHelpText("after", SET_EXAMPLES)
    .action(async (options) => (await edits()).set(options));

  withAmount(edit("grant", "top up a budget until its window ends"))
    .option("--budget <name>", "the budget (default: the only one)")
    .action(async (options) => (await edits()).grant(options));

  editQuota("remove", "remove a quota").action(async (options) => (await edits()).remove(options));

  editQuota("reset", "start a quota's count again from now").action(async (options) =>
    (await edits()).reset(options),
  );

  editQuota("move", "move a quota; within one agent's keys it keeps its count")
    .requiredOption("--to <id>", "the new key id or account, or a budget's new name")
    .option("--force", "move it even off the file's own launch.account.name")
    .action(async (options) => (await edits()).move(options));

  edit("enable", "enforce the quotas").action(async (options) => (await edits()).enable(options));

  edit("disable", "stop enforcing the quotas, and keep them").action(async (options) =>
    (await edits()).disable(options),
  );

  addCeilingsCommands(program);

  return program;
}
