import { type Command, InvalidArgumentError, Option } from "commander";

// The hook runs before every tool call, so it loads no ceilings and no store.
const actions = () => import("./actions.js");

const EXAMPLES = `
Examples:
  daily-quota ceilings top --policy policy.json --sqlite counters.db
  daily-quota ceilings usage --policy policy.json --redis redis://127.0.0.1:6379 --user ada
  daily-quota ceilings grant --policy policy.json --sqlite counters.db --user ada --ceiling rows --amount 500`;

function positive(text: string): number {
  const number = /^(\d+|\d{1,3}(,\d{3})+)$/.test(text) ? Number(text.replaceAll(",", "")) : 0;
  if (number > 0 && Number.isSafeInteger(number)) return number;
  throw new InvalidArgumentError("Expected a whole number, 1 or more.");
}

export function addCeilingsCommands(program: Command): void {
  const ceilings = program
    .command("ceilings")
    .description("see and change what users have spent of an MCP server's ceilings")
    .addHelpText("after", EXAMPLES);

  const command = (name: "usage" | "reset" | "grant" | "top", description: string) =>
    ceilings
      .command(name)
      .description(description)
      .requiredOption("--policy <file>", "the server's policy, as JSON")
      .option("--sqlite <file>", "the server's SQLite database")
      .addOption(new Option("--redis <url>", "the server's Redis").conflicts("sqlite"))
      .option("--now <instant>", "act as at this RFC 3339 time")
      .option("--json", "print the answer as JSON")
      .action(async (options) => (await actions())[name](options));

  const forUser = (name: "usage" | "reset" | "grant", description: string) =>
    command(name, description)
      .requiredOption("--user <id>", "the user")
      .option("--tier <name>", "show the limits of this tier");

  forUser("usage", "show where a user stands under each ceiling");
  forUser("reset", "clear a user's counts and grants");
  forUser("grant", "give a user more of a ceiling, until its reset")
    .option("--ceiling <name>", "the ceiling (default: the policy's only one)")
    .requiredOption("--amount <count>", "how much more", positive);
  command("top", "list the users who have used most")
    .option("--ceiling <name>", "the ceiling (default: each of them)")
    .option("--count <users>", "how many users", positive, 10);
}
