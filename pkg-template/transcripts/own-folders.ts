// Our folders among the platform's own. Neither may exist yet.

import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

function ownFolder(xdg: string, usual: { unix: string; windows: string }): string {
  const byPlatform: Partial<Record<NodeJS.Platform, string>> = {
    darwin: "Library/Application Support",
    win32: usual.windows,
  };
  const base = isAbsolute(xdg) ? xdg : (byPlatform[process.platform] ?? usual.unix);
  return join(resolve(homedir(), base), "daily-quota");
}

/** For what the user sets. */
export function configFolder(): string {
  const { XDG_CONFIG_HOME = "", APPDATA } = process.env;
  return ownFolder(XDG_CONFIG_HOME, { unix: ".config", windows: APPDATA || "AppData/Roaming" });
}

/** For what the command line remembers. */
export function stateFolder(): string {
  const { XDG_STATE_HOME = "", LOCALAPPDATA } = process.env;
  const windows = LOCALAPPDATA || "AppData/Local";
  return ownFolder(XDG_STATE_HOME, { unix: ".local/state", windows });
}
