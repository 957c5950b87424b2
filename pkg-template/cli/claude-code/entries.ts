// What `install` puts in Claude Code's settings, and how it is known again.

import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { stateFolder } from "../../transcripts/own-folders.js";
import { quoted, quotedPath } from "../output/shell.js";

export interface Hook {
  type: "command";
  command: string;
  timeout?: number;
  onFailure?: "block";
}

export interface Entries {
  hooks: Record<string, Hook>;
  statusLine: Hook;
  /** For `permissions.deny`. */
  rules: string[];
}

const SECONDS_TO_ANSWER = 30;
const CANNOT_RUN = "daily-quota could not run";

export const settingsFile = (): string =>
  resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json");

export function entriesFor(org: string, settings: string): Entries {
  // Under cron, PATH and the XDG variables are not those of the person's shell.
  const state = process.env.XDG_STATE_HOME
    ? [`XDG_STATE_HOME=${quotedPath(dirname(stateFolder()))}`]
    : [];
  const script = join(import.meta.dirname, "daily-quota.js");
  const program = [...state, quotedPath(process.execPath), quotedPath(script)].join(" ");
  const check = `${program} check --hook --org ${quotedPath(org)}`;

  const atStop: Hook = {
    type: "command",
    command: guarded(check, settings),
    timeout: 2 * SECONDS_TO_ANSWER,
  };
  // In case the shell itself fails. At a stop, "block" would mean "keep going".
  const beforeRequest: Hook = { ...atStop, onFailure: "block" };

  return {
    // One of these comes before each request to the model. `PreToolUse` misses a call that is invalid.
    hooks: {
      UserPromptSubmit: beforeRequest,
      PostToolBatch: beforeRequest,
      Stop: atStop,
      SubagentStop: atStop,
    },
    statusLine: { type: "command", command: `${program} status --org ${quotedPath(org)}` },
    rules: [
      "Bash(daily-quota *)",
      "Bash(npx *daily-quota*)",
      "Bash(*bin/daily-quota*)",
      `Bash(*daily-quota/${basename(org)}*)`,
      ...new Set([dirname(org), stateFolder()].map((folder) => `Edit(/${asPattern(folder)}/**)`)),
    ],
  };
}

/** A script that ends the turn, and says why, if `check` is gone, fails or hangs. */
function guarded(check: string, settings: string): string {
  const why = `${CANNOT_RUN}, so it stopped Claude Code. Run daily-quota install again, or remove the daily-quota entries under hooks in ${settings}`;
  // At a stop Claude Code passes over a hook that times out, so the shell keeps the time.
  const sleep = `trap 'kill $!; wait; exit' TERM; command -p sleep ${SECONDS_TO_ANSWER} & wait $!`;
  return [
    `why=${quoted(JSON.stringify(why))};`,
    `{ ${check} <&3 & } 3<&0; hook=$!;`,
    `{ ${sleep} && kill -9 $hook; } >/dev/null 2>&1 &`,
    // Exit 2 would not do: on `Stop` it means "keep going". This answer ends the turn at any event.
    `wait $hook || printf '{"continue":false,"stopReason":%s,"systemMessage":%s}' "$why" "$why";`,
    "kill $! 2>/dev/null; exit 0",
  ].join(" ");
}

/** Rules take gitignore patterns, in which `C:\` is `/c/`. */
function asPattern(folder: string): string {
  const posix = folder
    .replaceAll(sep, "/")
    .replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`);
  return posix.replace(/[*?[\]\\]/g, "\\$&");
}

const commandOf = (entry: unknown) => String((entry as Partial<Hook> | null)?.command);

export const isOurHook = (entry: unknown): boolean => commandOf(entry).includes(CANNOT_RUN);

export const isOurStatusLine = (entry: unknown): boolean =>
  /\/daily-quota\.js'? status --org ('.*'|\S+)$/.test(commandOf(entry));

/** A hook that does nothing but `daily-quota check --hook` on the transcripts. */
export function isHandWritten(entry: unknown): boolean {
  const command = commandOf(entry).replace(/\s*\|\|\s*exit 2\s*$/, "");
  const isCheck = /daily-quota(\.js)?["']?\s+check\s(.*\s)?--hook\b/.test(command);
  return isCheck && !/[;&|\n]|--(records|sqlite|redis)\b/.test(command);
}
