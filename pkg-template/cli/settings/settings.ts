// `settings`: serves the Settings page, counts for it, and saves for it.

import { existsSync } from "node:fs";
import { millisOf } from "../../document/moment.js";
import { survey } from "../../survey/survey.js";
import { print, printError } from "../output/terminal.js";
import { isUserFile, userFile } from "../sources/defaults.js";
import type { Options } from "../sources/inputs.js";
import { readAssets } from "./assets.js";
import { Documents } from "./documents.js";
import { hookNotices } from "./hooks.js";
import { serve } from "./server.js";
import { sourcesOf } from "./sources.js";
import { Usage } from "./usage.js";
import type { Calls } from "./wire.js";

export async function settings(given: Options & { port?: number }, isOrgNamed: boolean) {
  const options = forClaudeCode(given, isOrgNamed);
  const url = await serve(given.port ?? 0, readAssets(), callsFor(options));
  print(url);
  printError("Open this URL. Whoever has it can change your limits. Ctrl-C stops the server.");
}

/** With no source it is Claude Code's usage, and with no file either, the user's own file. */
function forClaudeCode(options: Options, isOrgNamed: boolean): Options {
  if (sourcesOf(options).length > 0 && options.claudeCode === undefined) return options;
  const isOwn = !isOrgNamed && !existsSync(options.org) && sourcesOf(options).length <= 1;
  return { claudeCode: true, ...options, org: isOwn ? userFile() : options.org };
}

function callsFor(options: Options): Calls {
  const [documents, usage] = [new Documents(options), new Usage(options)];
  const moment = options.now === undefined ? null : millisOf(options.now, "--now");
  const source = sourcesOf(options).join(" and ");
  const isHooked = options.claudeCode !== undefined && isUserFile(options.org);
  return {
    async files({ revisions }) {
      const { organization, lineages } = documents.reread();
      const isKnown =
        String(revisions) ===
        String([organization, lineages ?? []].flat().map((it) => it.revision));
      return isKnown ? null : { organization, lineages, source, moment };
    },

    async count(question) {
      const { settings, until, only } = question;
      const now = until ?? Date.now();
      let notices: string[] = [];
      const found = await survey({
        ...question,
        now,
        lineages: documents.lineagesFor(settings),
        async records(asked) {
          const reading = await usage[only ? "recent" : "refresh"](documents.organization, asked);
          notices = reading.notices;
          return reading.records;
        },
      });
      const unhooked = isHooked && !only && found.standings.length > 0 ? hookNotices() : [];
      return { survey: found, notices: [...unhooked, ...notices] };
    },

    save: ({ text, revision }) => documents.save(text, revision),
  };
}
