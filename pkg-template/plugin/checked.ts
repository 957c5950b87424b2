import { givenLineages, givenQuotas } from "../document/crossing.js";
import { type Levels, needsLineages, quotasIn, type Written } from "../document/levels.js";
import type { Quotas } from "../generated/plugin/exports.js";
import { type Fields, isPlain, original, reading } from "../input/given.js";
import type { Core, Engine } from "./core.js";
import { follow, traceOf } from "./trace.js";

/** Quotas that Rust has checked. They serve for as long as the caller's say the same. */
export class Checked {
  readonly core: Core;
  readonly quotas: Quotas;
  /** Copies, for answers to quote. */
  readonly written: Written[];
  readonly #owners: Map<string, number>;
  readonly #levels: unknown[] = [];
  readonly #lineages: unknown[] | undefined;

  constructor(engine: Engine, core: Core, levels: Levels, input: Fields) {
    this.core = core;
    this.written = reading("bad-settings", "settings", () =>
      quotasIn(levels).map((it) => ({ ...it, leaf: isPlain(it.leaf) ? { ...it.leaf } : it.leaf })),
    );
    const quotas = reading("bad-leaf", "settings", () => givenQuotas(engine, this.written));
    const hasKeys = reading("bad-settings", "settings", () => {
      for (const level of Object.values(levels)) traceOf(level, this.#levels);
      return needsLineages(levels);
    });
    const [lineages, trace] = reading("bad-lineages", "lineages", () =>
      hasKeys ? [givenLineages(engine, input.lineages), traceOf(input.lineages)] : [],
    );
    this.#lineages = trace;
    this.quotas = new core.Quotas(quotas, lineages);
    this.#owners = new Map(this.quotas.accounts().map((name, owner) => [original(name), owner]));
  }

  /** Negative for an account that has no quota. */
  numberOf(account: string): number {
    return this.#owners.get(account) ?? -1;
  }

  /** Whatever throws here throws again, with its code, when the quotas are checked anew. */
  isFor(levels: Levels, input: Fields): boolean {
    try {
      let at = 0;
      for (const scope in levels) {
        at = follow(levels[scope as keyof Levels], this.#levels, at);
        if (at < 0) return false;
      }
      return !this.#lineages || follow(input.lineages, this.#lineages, 0) >= 0;
    } catch {
      return false;
    }
  }
}
