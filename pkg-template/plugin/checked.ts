import { givenLineages, givenQuotas } from "../document/crossing.js";
import {
  type Levels,
  levelsOf,
  needsLineages,
  quotasIn,
  type Written,
} from "../document/levels.js";
import { hasStrays, refuseStrays, straysIn } from "../document/strays.js";
import type { Quotas } from "../generated/plugin/exports.js";
import { exact, type Fields, isPlain, original, reading } from "../input/given.js";
import type { Settings } from "../types.js";
import type { Accounts } from "./columns.js";
import type { Core, Engine } from "./core.js";
import { follow, traceOf } from "./trace.js";

const OF_NO_INTEREST = -1;
/** As in `src/js/plugin/columns.rs`. */
const LOOKALIKE = -2;
const MOST_REMEMBERED = 100_000;

/** A call takes them for as long as it runs, so that one made by a getter cannot free them. */
const lastChecked = new WeakMap<Core, { checked?: Checked | undefined }>();

/** Runs `work` on the input's quotas, which Rust checks unless they are the ones that it checked last. */
export function withChecked<T>(
  engine: Engine,
  argument: unknown,
  work: (checked: Checked, input: Fields) => T,
): T {
  return engine.run((core) => {
    const input = (argument ?? {}) as Fields;
    const last = lastChecked.get(core) ?? {};
    if (!("checked" in last)) lastChecked.set(core, last);
    const [settings, levels] = reading("bad-settings", "settings", () => {
      const settings = input.settings as Settings;
      const levels = levelsOf(settings);
      if (hasStrays(settings, levels)) refuseStrays(settings);
      return [settings, levels] as const;
    });
    const known = last.checked;
    const same = known?.isFor(levels, input) && known === last.checked ? known : undefined;
    const checked = same ?? new Checked(engine, core, settings, input);
    if (same) last.checked = undefined;
    try {
      if (checked.holdsStrays) reading("bad-settings", "settings", () => refuseStrays(settings));
      return work(checked, input);
    } finally {
      if (engine.isRunning(core)) last.checked?.quotas.free();
      last.checked = checked;
    }
  });
}

/** Quotas that Rust has checked. They serve for as long as the caller's say the same. */
export class Checked implements Accounts {
  readonly core: Core;
  readonly quotas: Quotas;
  /** Copies, for answers to quote. */
  readonly written: Written[];
  readonly holdsStrays: boolean;
  readonly #owners: Map<string, number>;
  readonly #unowned = new Map<string, number>();
  readonly #levels: unknown[] = [];
  readonly #lineages: unknown[] | undefined;

  constructor(engine: Engine, core: Core, settings: Settings, input: Fields) {
    this.core = core;
    this.written = reading("bad-settings", "settings", () =>
      quotasIn(levelsOf(settings)).map((it) => ({
        ...it,
        leaf: isPlain(it.leaf) ? { ...it.leaf } : it.leaf,
      })),
    );
    const quotas = reading("bad-leaf", "settings", () => givenQuotas(engine, this.written));
    const [hasKeys, holdsStrays] = reading("bad-settings", "settings", () => {
      const levels = levelsOf(settings);
      for (const level of Object.values(levels)) traceOf(level, this.#levels);
      return [needsLineages(levels), straysIn(settings).length > 0] as const;
    });
    const [lineages, trace] = reading("bad-lineages", "lineages", () =>
      hasKeys ? [givenLineages(engine, input.lineages), traceOf(input.lineages)] : [],
    );
    this.holdsStrays = holdsStrays;
    this.#lineages = trace;
    this.quotas = new core.Quotas(quotas, lineages);
    this.#owners = new Map(this.quotas.accounts().map((name, owner) => [original(name), owner]));
  }

  numberOf(account: string): number {
    return this.#owners.get(account) ?? OF_NO_INTEREST;
  }

  /** For a strict question, which also marks an account that is spelled like one with a quota. */
  readonly strictly: Accounts = {
    numberOf: (account) =>
      this.#owners.get(account) ?? this.#unowned.get(account) ?? this.#judge(account),
  };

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

  #judge(account: string): number {
    if (this.#unowned.size === MOST_REMEMBERED) this.#unowned.clear();
    const number = this.quotas.isLookalike(exact(account)) ? LOOKALIKE : OF_NO_INTEREST;
    this.#unowned.set(account, number);
    return number;
  }
}
