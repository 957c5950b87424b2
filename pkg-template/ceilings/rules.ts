// The policy as Rust has checked it. Its answers are kept, so a charge that fits calls no wasm.

import { createBindings } from "../generated/ceilings/bindings.js";
import { bytes } from "../generated/ceilings/bytes.js";
import type { Rules as Checked } from "../generated/ceilings/exports.js";
import { given, reading } from "../input/given.js";
import { Engine } from "../wasm/engine.js";
import { type Counted, isQuiet, type Span, type Tier, UNCOVERED } from "./counters.js";
import type { Allowance, Ceiling, Exceeded } from "./types.js";

/** What a read, or a write, with one tool spends. */
export interface Toll {
  /** The tool's position among the policy's tools, or -1 for any other. */
  tool: number;
  isWrite: boolean;
  /** For a call that changes no rows. */
  amounts: number[];
  /** The positions of the ceilings that count its rows. */
  byRows: number[];
  /** The amounts of a read with the same tool. */
  asRead: number[];
}

/** What a call that changes `rows` spends from each ceiling. */
export function amountsOf({ amounts, byRows }: Toll, rows: number): number[] {
  if (byRows.length === 0) return amounts;
  const own = amounts.slice();
  for (const at of byRows) own[at] = rows;
  return own;
}

type Outline = [
  name: string,
  tools: string[],
  tiers: string[],
  ceilings: [name: string, per: string, counts: Ceiling["counts"], tools: string[]][],
];

/** No counter lives in it, so a trap loses nothing. */
export const engine = new Engine(new WebAssembly.Module(bytes), createBindings);

export class Rules {
  readonly name: string;
  readonly ceilings: { name: string; per: string; counts: Ceiling["counts"]; tools: string[] }[];
  readonly tools: string[];
  readonly #json: string;
  /** In the instance that is running, which is replaced after a trap. */
  #checked: { core: object; rules: Checked } | undefined;
  readonly #toolPositions: Map<string, number>;
  readonly #tierPositions: Map<string, number>;
  /** Each is worked out when it is first needed, and stands one place on from its position. */
  readonly #tolls: [read: Toll, write: Toll][] = [];
  readonly #tiers: Tier[] = [];
  #lastReset = { millis: Number.NaN, text: "" };

  constructor(policy: unknown) {
    // A `Map` of tiers would otherwise read as having none.
    const plain = (_: string, value: unknown) => (value instanceof Map ? "a Map" : value);
    this.#json = reading("bad-policy", "policy", () => JSON.stringify(policy, plain) ?? "null");
    const [name, tools, tiers, ceilings]: Outline = this.#ask((rules) => rules.outline());
    this.name = name;
    this.tools = tools;
    this.ceilings = ceilings.map(([name, per, counts, tools]) => ({ name, per, counts, tools }));
    this.#toolPositions = new Map(tools.map((tool, at) => [tool, at]));
    this.#tierPositions = new Map(tiers.map((tier, at) => [tier, at]));
  }

  toll(tool: string, isWrite: boolean): Toll {
    const at = this.#toolPositions.get(tool) ?? -1;
    this.#tolls[at + 1] ??= [this.#findToll(at, false), this.#findToll(at, true)];
    return (this.#tolls[at + 1] as [Toll, Toll])[isWrite ? 1 : 0];
  }

  tier(name: string | undefined): Tier {
    const position = name === undefined ? -1 : (this.#tierPositions.get(name) ?? -1);
    this.#tiers[position + 1] ??= this.#findTier(position);
    return this.#tiers[position + 1] as Tier;
  }

  instant(moment: unknown): number {
    const reading = given(moment);
    return this.#ask((rules) => rules.instant(reading));
  }

  spansAt(now: number): Span[] {
    const bounds = this.#ask((rules) => rules.windows(now));
    return this.ceilings.map(({ name, per }, at) => {
      return { name, per, start: bounds[2 * at] as number, resetsAt: bounds[2 * at + 1] as number };
    });
  }

  refusal(counted: Counted, tier: Tier, now: number, toll: Toll, rows: number): Exceeded | null {
    return this.#ask((rules) => {
      const changing = toll.isWrite ? rows : -1;
      const message = rules.refusal(tier.position, flat(counted), now, toll.tool, changing);
      if (message === undefined) return null;
      const ceiling = this.ceilings[rules.ceiling]?.name as string;
      const [remaining, resetsAt] = [rules.remaining, this.#isoString(rules.resetsAt)];
      return { allowed: false, code: "quota_exceeded", message, ceiling, remaining, resetsAt };
    });
  }

  advisory(counted: Counted, tier: Tier, now: number): string | null {
    if (isQuiet(counted, tier)) return null;
    return this.#ask((rules) => rules.advisory(tier.position, flat(counted), now)) ?? null;
  }

  allowances(counted: Counted, tier: Tier, now: number): Allowance[] {
    const numbers = this.#ask((rules) => rules.allowances(tier.position, flat(counted), now));
    return this.ceilings.map(({ name }, at) => {
      const [limit = 0, extra = 0, reset = 0] = numbers.subarray(3 * at);
      const [used, resetsAt] = [counted.counts[at] as number, this.#isoString(reset)];
      return { name, used, limit, resetsAt, ...(extra > 0 && { extra }) };
    });
  }

  #findToll(tool: number, isWrite: boolean): Toll {
    const covering = new Set(this.#ask((rules) => rules.covering(tool, isWrite)));
    const isRows = (at: number) => this.ceilings[at]?.counts === "rows";
    const amounts = this.ceilings.map((_, at) =>
      covering.has(at) ? Number(!isRows(at)) : UNCOVERED,
    );
    const asRead = isWrite ? this.#findToll(tool, false).amounts : amounts;
    return { tool, isWrite, amounts, byRows: [...covering].filter(isRows), asRead };
  }

  #findTier(position: number): Tier {
    return this.#ask((rules) => {
      return {
        position,
        limits: [...rules.limits(position)],
        quietUpTo: [...rules.quietUpTo(position)],
      };
    });
  }

  /** `toISOString` would be a quarter of a refusal's time. */
  #isoString(millis: number): string {
    if (millis !== this.#lastReset.millis) {
      this.#lastReset = { millis, text: new Date(millis).toISOString() };
    }
    return this.#lastReset.text;
  }

  #ask<T>(question: (rules: Checked) => T): T {
    return engine.run((core) => {
      if (this.#checked?.core !== core) this.#checked = { core, rules: new core.Rules(this.#json) };
      return question(this.#checked.rules);
    });
  }
}

/** The glue copies with `set`, which takes a plain array. A typed one would cost an allocation. */
const flat = ({ counts, portions }: Counted) =>
  (portions.length > 0 ? counts.concat(portions) : counts) as unknown as Float64Array;
