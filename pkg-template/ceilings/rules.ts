// The policy as Rust has checked it. Its answers are kept, so a charge that fits calls no wasm.

import { createBindings } from "../generated/ceilings/bindings.js";
import { bytes } from "../generated/ceilings/bytes.js";
import type { Rules as Checked } from "../generated/ceilings/exports.js";
import { given, reading } from "../input/given.js";
import { Engine } from "../wasm/engine.js";

/** In a list of spends, this stands for the call's rows. */
export const ROWS = -1;

/** What a call spends from each ceiling. */
export interface Cost {
  spends: number[];
  needsRows: boolean;
}

type Refusal = [ceiling: number, remaining: number, message: string];

type Outline = [string, [name: string, limit: number, quietUpTo: number, tools: string[]][]];

/** No counter lives in it, so a trap loses nothing. */
export const engine = new Engine(new WebAssembly.Module(bytes), createBindings);

export class Rules {
  readonly name: string;
  readonly ceilings: { name: string; limit: number; quietUpTo: number }[];
  readonly tools: string[];
  readonly #json: string;
  readonly #checked = new WeakMap<object, Checked>();
  /** For a read and for a write, of each tool that the policy names and of any other. */
  readonly #costs: Map<string, [Cost, Cost]>;
  readonly #otherCosts: [Cost, Cost];
  #lastRefusal:
    | { counts: number[]; amounts: number[]; now: number; refusal: Refusal | null }
    | undefined;

  constructor(policy: unknown) {
    this.#json = reading("bad-policy", "policy", () => JSON.stringify(policy) ?? "null");
    const [name, ceilings]: Outline = this.#ask((rules) => rules.outline());
    this.name = name;
    this.ceilings = ceilings.map(([name, limit, quietUpTo]) => ({ name, limit, quietUpTo }));
    this.tools = [...new Set(ceilings.flatMap(([, , , tools]) => tools))];

    const cost = (tool: string | undefined, isWrite: boolean): Cost => {
      const spends = [...this.#ask((rules) => rules.spends(tool, isWrite))];
      return { spends, needsRows: spends.includes(ROWS) };
    };
    this.#costs = new Map(this.tools.map((tool) => [tool, [cost(tool, false), cost(tool, true)]]));
    this.#otherCosts = [cost(undefined, false), cost(undefined, true)];
  }

  costOf(tool: string, isWrite: boolean): Cost {
    return (this.#costs.get(tool) ?? this.#otherCosts)[isWrite ? 1 : 0];
  }

  dayHolding(moment: unknown): { now: number; start: number; resetsAt: number } {
    const [now = 0, start = 0, resetsAt = 0] = this.#ask((rules) => rules.day(given(moment)));
    return { now, start, resetsAt };
  }

  /** A runaway loop meets the same refusal over and over, so the last one is kept. */
  refusal(counts: number[], amounts: number[], now: number): Refusal | null {
    const last = this.#lastRefusal;
    if (last?.now === now && isSame(last.counts, counts) && isSame(last.amounts, amounts)) {
      return last.refusal;
    }
    const refusal = this.#ask((rules) => rules.refusal(asTyped(counts), asTyped(amounts), now));
    this.#lastRefusal = { counts, amounts, now, refusal };
    return refusal;
  }

  advisory(counts: number[], now: number): string | null {
    const isQuiet = this.ceilings.every(({ quietUpTo }, at) => (counts[at] as number) <= quietUpTo);
    return isQuiet ? null : (this.#ask((rules) => rules.advisory(asTyped(counts), now)) ?? null);
  }

  #ask<T>(question: (rules: Checked) => T): T {
    return engine.run((core) => {
      if (!this.#checked.has(core)) this.#checked.set(core, new core.Rules(this.#json));
      return question(this.#checked.get(core) as Checked);
    });
  }
}

const isSame = (a: number[], b: number[]) => a.every((number, index) => number === b[index]);

/** The glue copies with `set`, which takes a plain array. A typed one would cost an allocation. */
const asTyped = (numbers: number[]) => numbers as unknown as Float64Array;
