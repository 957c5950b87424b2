import { type Command, Option } from "commander";
import { parseLimit } from "../../document/parse-limit.js";
import { numberOrText, withAmount, withDocuments } from "../options.js";

// A question loads no lock code.
const edits = () => import("./actions.js");

const SET_EXAMPLES = `
Examples:
  daily-quota set --account personal --limit 40M
  daily-quota set --budget lab-month --usd 500 --per month --on 15 --account lab --warn-at 50,90`;

const percentages = (text: string) =>
  text.split(",").map((one) => numberOrText(one.trim().replace(/%$/, "")));

export function addEditCommands(program: Command): void {
  const edit = (name: string, description: string) =>
    withDocuments(program.command(name).description(description)).option(
      "--revision <hash>",
      "refuse if the file has since changed",
    );

  const editQuota = (name: string, description: string) =>
    edit(name, description)
      .option("--account <name>", "the account's quota (default: the file's launch.account.name)")
      .addOption(new Option("--key <id>", "the model key's quota").conflicts("account"))
      .addOption(
        name === "set"
          ? new Option("--budget <name>", "the budget, whose owner --account or --key then names")
          : new Option("--budget <name>", "the budget").conflicts(["account", "key"]),
      );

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
}
