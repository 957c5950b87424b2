import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** The platform's folder for what the command line remembers. It may not exist yet. */
export function stateFolder(): string {
  const { XDG_STATE_HOME = "", LOCALAPPDATA } = process.env;
  const usual: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(homedir(), "Library", "Application Support"),
    win32: LOCALAPPDATA || join(homedir(), "AppData", "Local"),
  };
  const own = isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : usual[process.platform];
  return join(own ?? join(homedir(), ".local", "state"), "daily-quota");
}
