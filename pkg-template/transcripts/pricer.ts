// Each model's rates. The price list is slow to load, so that waits until a model needs it.

import type { Rates } from "../usage/cost.js";
import type { Overrides } from "../usage/overrides.js";

type List = typeof import("../usage/list.js");

class NeedsList extends Error {}

let list: List | undefined;

export async function loadList(): Promise<void> {
  list ??= await import("../usage/list.js");
}

export class Pricer {
  /** What the list said, by speed and model. An index keeps it. */
  listed = new Map<string, Rates>();
  readonly #overrides: Overrides;
  readonly #own = new Map<string, Rates | undefined>();

  constructor(overrides: Overrides) {
    this.#overrides = overrides;
  }

  /** May be called only within `withList`. */
  ratesOf(model: string, isFast: boolean): Rates {
    return (
      this.#own.getOrInsertComputed(model, this.#overrides) ??
      this.listed.getOrInsertComputed(`${isFast ? "fast" : "standard"} ${model}`, () => {
        if (!list) throw new NeedsList();
        return list.ratesOf(model, {
          provider: "anthropic",
          serviceTier: isFast ? "fast" : undefined,
        });
      })
    );
  }

  /** The model whose prices stood in for those of one that was priced. */
  pricedAs(model: string): string {
    const rates = this.listed.get(`standard ${model}`) ?? this.listed.get(`fast ${model}`);
    return rates?.pricedAs ?? model;
  }

  /** Runs `work`, and runs it again with the list loaded if it needed that. */
  async withList<T>(work: () => T): Promise<T> {
    try {
      return work();
    } catch (thrown) {
      if (!(thrown instanceof NeedsList)) throw thrown;
      await loadList();
      return work();
    }
  }
}
