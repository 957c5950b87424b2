// Looks things up by id, as the core does: a key id is the same in any letter case.

import { exact } from "../input/given.js";
import { engine } from "../plugin/shared.js";
import type { Lineages, Scope, Settings } from "../types.js";
import { quotasOf, type Written } from "./levels.js";

/** The quota that an id stands for in a write. */
export function findQuota(settings: Settings, scope: Scope, id: string): Written | undefined {
  const quotas = quotasOf(settings);
  const names = quotas.map((quota) => [quota.scope, exact(quota.id), null]);
  return quotas[engine.run((core) => core.findQuota(names, scope, exact(id))) ?? -1];
}

/** A value that is equal for every spelling of a key id. Undefined if the text is not one. */
export const keyOf = (text: string): bigint | undefined => engine.run((core) => core.keyOf(text));

/** The keys of the agent that holds a key. Undefined for an orphan. */
export function lineageOf(lineages: Lineages, id: string): readonly string[] | undefined {
  const key = keyOf(id);
  return lineages.find((ids) => key !== undefined && ids.some((other) => keyOf(other) === key));
}
