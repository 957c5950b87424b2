import { type Command, InvalidArgumentError } from "commander";
import { withSources } from "../options.js";

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError("Expected a number from 0 to 65535.");
}

export function addSettingsCommand(program: Command): void {
  withSources(program.command("settings"))
    .description("serve a page that shows the limits live, and edits them")
    .option("--port <number>", "a port of 127.0.0.1 (default: any free one)", port)
    .action(async (options, own) => {
      const { settings } = await import("./settings.js");
      await settings(options, own.getOptionValueSource("org") === "cli");
    });
}
