// The core's bill, priced.

import { type Amounts, costOf, type Rates } from "../usage/cost.js";
import type { Pricer } from "./pricer.js";
import type { TranscriptEngine } from "./scan.js";

/** What one response used of one model, or what Claude Code wrote no usage line for. */
export interface Charge extends Amounts {
  at: number;
  /** The index of the findings that it came from. */
  part: number;
  isResponse: boolean;
  turn: string | null;
  model: string;
  /** Billionths of a dollar. */
  cost: number;
  estimated: boolean;
}

/** Claude Code's own figure for some items, in billionths of a dollar. */
type Statement = [at: number, part: number, model: string, cost: number, items: number[]];
type Rest = [models: string[], ids: (string | null)[], statements: Statement[]];

/** The numbers for one request, as `src/js/transcripts.rs` lays them out. */
const STRIDE = 12;
const [RESPONSE, REMAINDER] = [0, 2];
/** Claude Code adds up floats, so a millionth of a dollar is no difference. */
const NOISE = 1000;

export function chargesOf(
  engine: TranscriptEngine,
  parts: Uint8Array[],
  pricer: Pricer,
  withIds = false,
): Charge[] {
  const { requests, rest } = engine.run((core) => {
    const biller = new core.Biller();
    for (const findings of parts) biller.add(findings);
    const billed = biller.finish(withIds);
    const { requests, rest } = billed;
    billed.free();
    return { requests, rest };
  });
  const [models, ids, statements]: Rest = JSON.parse(rest);
  const rates: Rates[] = [];
  const charges: Charge[] = [];
  const itemCosts: number[] = [];

  for (let row = 0; row < requests.length; row += STRIDE) {
    const item = requests[row] as number;
    const at = requests[row + 1] as number;
    const source = requests[row + 3];
    const named = requests[row + 4] as number;
    const fast = requests[row + 5] as number;
    const model = models[named] as string;
    const billed = {
      input: requests[row + 6] as number,
      output: requests[row + 7] as number,
      cacheWrite: requests[row + 8] as number,
      cacheRead: requests[row + 9] as number,
      cacheWrite1h: requests[row + 10],
      webSearches: requests[row + 11],
    };
    rates[2 * named + fast] ??= pricer.ratesOf(model, fast === 1);
    const own = rates[2 * named + fast] as Rates;
    const cost = Math.round(costOf(source === REMAINDER ? untiered(own) : own, billed, at) * 1e9);

    const isSameResponse = item < itemCosts.length && charges.at(-1)?.model === model;
    if (!isSameResponse) {
      const part = requests[row + 2] as number;
      charges.push(emptyCharge(at, part, model, source === RESPONSE, ids[item] ?? null));
    }
    const charge = charges.at(-1) as Charge;
    addUsage(charge, billed, cost);
    charge.estimated ||= own.estimated;
    itemCosts[item] = (itemCosts[item] ?? 0) + cost;
  }
  for (const [at, part, model, stated, items] of statements) {
    const cost = items.reduce((left, item) => left - (itemCosts[item] as number), stated);
    if (cost >= NOISE) charges.push({ ...emptyCharge(at, part, model, false, null), cost });
  }
  return charges;
}

export const NO_USAGE = { input: 0, output: 0, cacheWrite: 0, cacheRead: 0, cost: 0 };

export function addUsage(sum: typeof NO_USAGE, amounts: Amounts, cost: number): void {
  sum.input += amounts.input;
  sum.output += amounts.output;
  sum.cacheWrite += amounts.cacheWrite;
  sum.cacheRead += amounts.cacheRead;
  sum.cost += cost;
}

function emptyCharge(
  at: number,
  part: number,
  model: string,
  isResponse: boolean,
  turn: string | null,
): Charge {
  return {
    at,
    part,
    isResponse,
    turn,
    model,
    input: 0,
    output: 0,
    cacheWrite: 0,
    cacheRead: 0,
    cost: 0,
    estimated: false,
  };
}

/** A remainder is a sum of requests, so its size says nothing of how long their prompts were. */
function untiered(rates: Rates): Rates {
  const [first, ...others] = rates.bands;
  return { ...rates, bands: [first, ...others.filter(({ over }) => over === undefined)] };
}
