// Whether the document has this plug-in enforce its quotas.

import { unexpected } from "../input/given.js";
import type { Settings } from "../types.js";
import { level } from "./levels.js";

export const PLUGIN = "daily-quota";

/** Beside another plug-in the list is not empty, so only this tells `disable` from a misspelling. */
const DISABLED = "limit-check-disabled";

/** `unlisted` is neither: the plug-in is not named, and nothing says that this is meant. */
export type Enforcement = "enabled" | "disabled" | "unlisted";

/** The names in the document's `plugins["limit-check"]`. */
export const enabledPlugins = (settings: Settings): string[] =>
  listed(settings, "limit-check") ?? [];

export function enforcementOf(settings: Settings): Enforcement {
  const names = listed(settings, "limit-check");
  if (names?.includes(PLUGIN)) return "enabled";
  const isMeant = names?.length === 0 || listed(settings, DISABLED)?.includes(PLUGIN);
  return isMeant ? "disabled" : "unlisted";
}

/** The document with the plug-in turned on or off, and its quotas and other plug-ins kept. */
export function withEnforcement(settings: Settings, isEnabled: boolean): Settings {
  const without = (names: string[] = []) => names.filter((name) => name !== PLUGIN);
  const [names, marks] = [enabledPlugins(settings), without(listed(settings, DISABLED))];
  const checks = isEnabled ? [...new Set([...names, PLUGIN])] : without(names);
  if (!isEnabled && checks.length > 0) marks.push(PLUGIN);
  const plugins = { ...settings.plugins, "limit-check": checks, [DISABLED]: marks };
  const { [DISABLED]: _, ...unmarked } = plugins;
  return { ...settings, plugins: marks.length > 0 ? plugins : unmarked };
}

function listed(settings: Settings, kind: string): string[] | undefined {
  const names = level(settings.plugins, "plugins")[kind];
  if (names === undefined) return undefined;
  if (Array.isArray(names) && [...names].every((name) => typeof name === "string")) {
    return [...new Set(names)];
  }
  throw unexpected("bad-settings", `plugins.${kind}`, names, "an array of plug-in names");
}
