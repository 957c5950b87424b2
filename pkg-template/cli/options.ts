// The options that several commands share.

import { type Command, InvalidArgumentError, Option } from "commander";
import { parseDollars, parseLimit } from "../document/parse-limit.js";
import { withDefaults } from "./sources/defaults.js";

/** A second source would replace the first, and an empty name is an unset shell variable. */
export function once(path: string, earlier: unknown): string {
  if (earlier !== undefined) throw new InvalidArgumentError("Give this option only once.");
  if (path.trim() === "") throw new InvalidArgumentError("Expected a path.");
  return path;
}

/** Whatever is not digits stays text, for the core to read or refuse. */
export const numberOrText = (text: string) => (/^\d+$/.test(text) ? Number(text) : text);

/** A shell reads an unquoted `$20` as `0`, so dollars are a flag of their own. */
export const withAmount = (command: Command) =>
  command
    .addOption(
      new Option("--usd <dollars>", "in dollars, such as 20 or 7.50")
        .argParser(parseDollars)
        .conflicts("tokens"),
    )
    .option("--tokens <count>", "in tokens, such as 40M or 40,000,000", parseLimit);

export const withDocuments = (command: Command) =>
  command
    .hook("preAction", (own) => void Object.assign(own.opts(), withDefaults(own.opts())))
    .option("--org <file>", "the organization file (default: ./organization.json, else your own)")
    .option("--lineages <file>", "a JSON array with one array of key ids per agent")
    .option("--now <instant>", "act as at this RFC 3339 time, without later records");

const store = (flags: string, description: string) =>
  new Option(flags, description).argParser(once).conflicts(["records", "claudeCode"]);

export const withSources = (command: Command) =>
  withDocuments(command)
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
