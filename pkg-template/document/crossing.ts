// Quotas and lineages in the form that wasm takes, once they are known to be within their limits.

import { exact, type Given, given, givenTree, unexpected } from "../input/given.js";
import type { Engine } from "../plugin/core.js";
import type { Written } from "./levels.js";

export function givenQuotas(engine: Engine, quotas: readonly Written[]): unknown[] {
  engine.run((core) => core.checkLength(core.List.Quotas, quotas.length));
  return quotas.map(({ scope, id, leaf }) => [scope, exact(id), givenTree(leaf)]);
}

export function givenLineages(engine: Engine, lineages: unknown): Given[][] {
  if (!Array.isArray(lineages)) {
    throw unexpected("bad-lineages", "lineages", lineages, "one array of key ids per agent");
  }
  engine.run((core) => core.checkLength(core.List.Lineages, lineages.length));
  let ids = 0;
  return Array.from(lineages, (lineage, index) => {
    if (!Array.isArray(lineage)) {
      throw unexpected("bad-lineages", `lineages[${index}]`, lineage, "an array of key ids");
    }
    ids += lineage.length;
    engine.run((core) => core.checkLength(core.List.Lineages, Math.min(ids, 2 ** 31)));
    return Array.from(lineage, given);
  });
}
