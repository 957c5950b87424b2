// Which organization file, records and zone a command uses when it names none.

import { existsSync, lstatSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { configFolder } from "../../transcripts/own-folders.js";
import type { Settings } from "../../types.js";
import { expandHome } from "../disk/home.js";

const LOCAL_FILE = "organization.json";
/** The options that name a source of records. */
const SOURCES = ["records", "claudeCode", "sqlite", "redis"];

/** What the user's own file starts as. Claude Code's usage is given to its account. */
export const FIRST_USER_SETTINGS: Settings = {
  plugins: { "limit-check": ["daily-quota"] },
  launch: { account: { name: "personal" } },
};

export const localZone = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The user's own organization file, which `install` writes. */
export const userFile = (): string => join(configFolder(), "budgets.json");

/** By whatever path it is named. */
export function isUserFile(path: string): boolean {
  const real = (file: string) => (existsSync(file) ? realpathSync.native(file) : resolve(file));
  return real(expandHome(path)) === real(userFile());
}

/** The options with `org` filled in, and with Claude Code as the source for the user's own file. */
export function withDefaults<Given extends { org?: string | undefined }>(
  given: Given,
): Given & { org: string } {
  const org = given.org ?? (!isThere(LOCAL_FILE) && isThere(userFile()) ? userFile() : LOCAL_FILE);
  return { ...given, org, ...(!hasSource(given) && isUserFile(org) && { claudeCode: true }) };
}

export const hasSource = (options: object): boolean =>
  SOURCES.some((name) => Reflect.get(options, name) !== undefined);

/** A broken link is there too: it must fail, and not hand over to another file's limits. */
const isThere = (path: string) => lstatSync(path, { throwIfNoEntry: false }) !== undefined;
