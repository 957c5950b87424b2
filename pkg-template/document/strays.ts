// Finds what is shaped like a quota and stands where nothing reads it, as after a misspelling.

import { QuotaError } from "../input/error.js";
import { type Fields, isPlain } from "../input/given.js";
import type { Settings } from "../types.js";
import { enabledPlugins, PLUGIN } from "./enforcement.js";
import { type Levels, levelsOf } from "./levels.js";

/** Nobody writes a quota deeper than this, and the stack must hold. */
const DEEPEST = 100;
/** A cycle comes to this depth at once, and an ordinary document never does. */
const WARY_FROM = 5;

export const WHERE_IT_BELONGS =
  "A daily token quota belongs at launch.limits.tokens.daily.<account> or " +
  "launch.limits.tokens.keys.<key id>, and any other at launch.limits.budgets.<name>";

interface Search {
  levels: Levels;
  /** Whether to look inside the quotas too. */
  isThorough: boolean;
  seen?: Set<unknown>;
}

/** The path of each stray under `launch`. */
export function straysIn(settings: Settings): string[] {
  const search = { levels: levelsOf(settings), isThorough: true };
  return under(settings.launch, 0, search, false)?.map((path) => `launch${path}`) ?? [];
}

/** Whether any stray stands outside of the quotas. It is quick enough for every question. */
export const hasStrays = (settings: Settings, levels: Levels): boolean =>
  under(settings.launch, 0, { levels, isThorough: false }, false) !== undefined;

/** Another limit-check plug-in may own a stray. Without one, it would limit nothing in silence. */
export function refuseStrays(settings: Settings): void {
  const [stray] = straysIn(settings);
  if (stray === undefined || listsOtherPlugins(settings)) return;
  const problem = `is shaped like a quota, and nothing reads it there. ${WHERE_IT_BELONGS}`;
  throw new QuotaError("bad-settings", stray, problem);
}

export const listsOtherPlugins = (settings: Settings): boolean =>
  enabledPlugins(settings).some((name) => name !== PLUGIN);

const isQuotaShaped = ({ limit, reset, timeZone, per }: Fields) =>
  limit !== undefined && (reset !== undefined || timeZone !== undefined || per !== undefined);

function under(
  value: unknown,
  depth: number,
  search: Search,
  isQuota: boolean,
): string[] | undefined {
  const { account, key, budget } = search.levels;
  const isLevel = value === account || value === key || value === budget;
  if ((isLevel && !search.isThorough) || depth > DEEPEST) return undefined;
  let found: string[] | undefined;
  try {
    if (!isPlain(value) && !Array.isArray(value)) return undefined;
    if (depth >= WARY_FROM) {
      search.seen ??= new Set();
      if (search.seen.size === search.seen.add(value).size) return undefined;
    }
    const fields = value as Fields;
    if (depth > 0 && !isQuota && !isLevel && isQuotaShaped(fields)) return [""];
    for (const name in fields) {
      const field = fields[name];
      const paths = typeof field === "object" && under(field, depth + 1, search, isLevel);
      if (!paths) continue;
      found ??= [];
      for (const path of paths) found.push(step(name, Array.isArray(value)) + path);
    }
  } catch {
    // What cannot be read is no quota, and the rest of the document is not this plug-in's to judge.
  }
  return found;
}

function step(name: string, isIndex: boolean): string {
  if (isIndex) return `[${name}]`;
  return /^[\w-]{1,60}$/.test(name) ? `.${name}` : `[${JSON.stringify(name.slice(0, 60))}]`;
}
