// Puts our entries into Claude Code's settings, and takes them out again.

import { isDeepStrictEqual } from "node:util";
import { QuotaError } from "../../input/error.js";
import { isPlain, unexpected } from "../../input/given.js";
import { type Entries, type Hook, isHandWritten, isOurHook, isOurStatusLine } from "./entries.js";

interface Group {
  hooks?: Hook[];
}

/** As much of Claude Code's settings as is touched here. */
export interface ClaudeSettings {
  hooks?: Record<string, Group[]>;
  permissions?: { deny?: string[] };
  statusLine?: unknown;
  disableAllHooks?: unknown;
}

/** What the settings cannot show: which of the things that a person may also write are ours. */
export interface Added {
  rules: string[];
  /** Objects and arrays that were not there, such as `hooks.Stop`. */
  levels: string[];
}

export function checkShape(settings: ClaudeSettings, file: string): void {
  const expect = (path: string, value: unknown, kind: "an object" | "an array") => {
    if (value === undefined || (kind === "an array" ? Array.isArray(value) : isPlain(value)))
      return;
    throw unexpected("bad-file", path ? `${path} in ${file}` : file, value, kind);
  };
  expect("", settings, "an object");
  expect("permissions", settings.permissions, "an object");
  expect("permissions.deny", settings.permissions?.deny, "an array");
  expect("hooks", settings.hooks, "an object");
  for (const [event, groups] of Object.entries(settings.hooks ?? {})) {
    expect(`hooks.${event}`, groups, "an array");
    for (const [index, group] of groups.entries()) {
      expect(`hooks.${event}[${index}]`, group, "an object");
      expect(`hooks.${event}[${index}].hooks`, group.hooks, "an array");
    }
  }
}

export function checkHooksRun(settings: ClaudeSettings, file: string): void {
  if (settings.disableAllHooks !== true) return;
  const problem = "is true, so nothing could stop Claude Code. Remove it, and run this again";
  throw new QuotaError("bad-file", `disableAllHooks in ${file}`, problem);
}

export const hooksIn = (settings: ClaudeSettings): Hook[] =>
  Object.values(settings.hooks ?? {}).flatMap((groups) =>
    groups.flatMap(({ hooks = [] }) => hooks),
  );

/** `earlier` is what former installs added. Entries that are already right stay where they are. */
export function withEntries(
  before: ClaudeSettings,
  entries: Entries,
  earlier: Added,
): { settings: ClaudeSettings; added: Added } {
  const settings = structuredClone(before);
  const isReplaced = (hook: Hook, event: string) =>
    isOurHook(hook) ? hook.command !== entries.hooks[event]?.command : isHandWritten(hook);
  for (const event of removeHooks(settings, isReplaced)) delete settings.hooks?.[event];

  const levels = new Set(earlier.levels);
  const made = <T>(path: string, empty: T): T => {
    levels.add(path);
    return empty;
  };
  settings.hooks ??= made("hooks", {});
  for (const [event, hook] of Object.entries(entries.hooks)) {
    const groups = settings.hooks[event] ?? made<Group[]>(`hooks.${event}`, []);
    const isThere = groups.some(({ hooks }) => hooks?.some(isOurHook));
    settings.hooks[event] = isThere ? groups : [...groups, { hooks: [hook] }];
  }

  settings.permissions ??= made("permissions", {});
  const isOutdated = (rule: string) =>
    earlier.rules.includes(rule) && !entries.rules.includes(rule);
  const deny = settings.permissions.deny ?? made<string[]>("permissions.deny", []);
  const rules = entries.rules.filter(
    (rule) => earlier.rules.includes(rule) || !deny.includes(rule),
  );
  settings.permissions.deny = [
    ...deny.filter((rule) => !isOutdated(rule)),
    ...rules.filter((rule) => !deny.includes(rule)),
  ];

  if (settings.statusLine === undefined) settings.statusLine = entries.statusLine;
  else if (isOurStatusLine(settings.statusLine)) {
    settings.statusLine = { ...settings.statusLine, ...entries.statusLine };
  }
  return { settings, added: { rules, levels: [...levels] } };
}

export function withoutEntries(before: ClaudeSettings, added: Added): ClaudeSettings {
  const settings = structuredClone(before);
  const { hooks, permissions } = settings;
  const isOursAndEmpty = (path: string, level: object | undefined) =>
    added.levels.includes(path) && (isDeepStrictEqual(level, {}) || isDeepStrictEqual(level, []));

  for (const event of removeHooks(settings, isOurHook)) {
    if (added.levels.includes(`hooks.${event}`)) delete hooks?.[event];
  }
  if (isOursAndEmpty("hooks", hooks)) delete settings.hooks;
  if (permissions?.deny) {
    permissions.deny = permissions.deny.filter((rule) => !added.rules.includes(rule));
    if (isOursAndEmpty("permissions.deny", permissions.deny)) delete permissions.deny;
  }
  if (isOursAndEmpty("permissions", permissions)) delete settings.permissions;
  if (isOurStatusLine(settings.statusLine)) delete settings.statusLine;
  return settings;
}

/** A group goes with its last hook. Gives the events that this leaves empty. */
function removeHooks(
  { hooks: byEvent = {} }: ClaudeSettings,
  goes: (hook: Hook, event: string) => boolean,
): string[] {
  return Object.entries(byEvent).flatMap(([event, groups]) => {
    const kept = groups.flatMap((group) => {
      const hooks = group.hooks?.filter((hook) => !goes(hook, event));
      if (!hooks || hooks.length === group.hooks?.length) return [group];
      return hooks.length > 0 ? [{ ...group, hooks }] : [];
    });
    byEvent[event] = kept;
    return groups.length > 0 && kept.length === 0 ? [event] : [];
  });
}
