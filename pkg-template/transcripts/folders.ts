// Where Claude Code keeps its transcripts on this machine.

import { existsSync, lstatSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { CONFIG, DESKTOP_SESSIONS, PROJECTS } from "../files/transcript-paths.js";
import { QuotaError } from "../input/error.js";
import { brokenLink, type Transcript, walkProjects, walkSessions } from "./walk.js";

/** A config folder's `projects`, or the desktop app's sessions. */
export interface Folder {
  /** The same however the folder was reached, and after it is deleted. */
  path: string;
  /** The user named it, so its absence hides usage. A default one may well be absent. */
  isNamed: boolean;
  /** Undefined if the folder is absent. */
  files: Transcript[] | undefined;
}

/** The folders that `directory` lists, or else `CLAUDE_CONFIG_DIR`, or else the default ones. */
export function findFolders(directory: string | undefined): Folder[] {
  const listed = (directory ?? process.env.CLAUDE_CONFIG_DIR ?? "").split(",");
  const named = listed.flatMap((path) => path.trim() || []).map(transcriptFolder);
  let paths = named;
  if (directory === undefined || named.length === 0) {
    const home = homedir();
    const usual = [join(home, ".config", "claude"), join(home, CONFIG)];
    // The desktop app's sessions go with the usual config folder, and not with a second account's.
    const isUsual = (path: string) => usual.some((folder) => path === join(folder, PROJECTS));
    if (named.length === 0) paths = [...usual.map(transcriptFolder), ...desktopFolders(home)];
    else if (named.some(isUsual)) paths = [...named, ...desktopFolders(home)];
  }
  const byPath = new Map(paths.map((path) => [lasting(path), named.includes(path)]));
  return Array.from(byPath, ([path, isNamed]) => ({ path, isNamed, files: transcriptsIn(path) }));
}

export function noTranscripts(folders: Folder[]): QuotaError {
  const shown = folders.filter(({ path, isNamed }) => isNamed || basename(path) === PROJECTS);
  const places = shown.map(({ path }) => path).join(" or ");
  return new QuotaError("bad-records", places, "holds no Claude Code transcripts");
}

function desktopFolders(home: string): string[] {
  const { APPDATA, LOCALAPPDATA, XDG_CONFIG_HOME } = process.env;
  const fromStore = "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming";
  const places = [
    join(home, "Library", "Application Support"),
    XDG_CONFIG_HOME || join(home, ".config"),
    APPDATA,
    LOCALAPPDATA && join(LOCALAPPDATA, fromStore),
  ];
  return places.flatMap((place) => (place ? resolve(place, "Claude", DESKTOP_SESSIONS) : []));
}

function transcriptFolder(given: string): string {
  const [folder, projects] = [resolve(given), resolve(given, PROJECTS)];
  const isItself = [PROJECTS, DESKTOP_SESSIONS].includes(basename(folder));
  return isItself && !existsSync(projects) ? folder : projects;
}

/** With the links above it followed, as far as its folders exist. */
function lasting(path: string): string {
  const above = dirname(path);
  if (above === path) return path;
  if (!lstatSync(above, { throwIfNoEntry: false })) return join(lasting(above), basename(path));
  if (!existsSync(above)) throw brokenLink(above);
  return join(realpathSync.native(above), basename(path));
}

function transcriptsIn(folder: string): Transcript[] | undefined {
  if (!lstatSync(folder, { throwIfNoEntry: false })) return undefined;
  if (!existsSync(folder)) throw brokenLink(folder);
  return basename(folder) === DESKTOP_SESSIONS ? walkSessions(folder) : walkProjects(folder);
}
