// Commands as a POSIX shell reads them, which is how Claude Code runs a hook.

import { resolve, sep } from "node:path";
import { expandHome } from "../disk/home.js";

export const quoted = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** Absolute, and with the forward slashes that Git Bash needs on Windows. */
export const quotedPath = (path: string): string =>
  quoted(resolve(expandHome(path)).replaceAll(sep, "/"));

/** A command for the person to run. It means the same file in whatever folder it is run. */
export const suggested = (words: string[], org: string): string =>
  `daily-quota ${words.map(quoted).join(" ")} --org ${quotedPath(org)}`;
