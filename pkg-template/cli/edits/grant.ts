import { levelsOf } from "../../document/levels.js";
import { wallClock } from "../../index.js";
import type { Budget, Settings } from "../../types.js";
import { exactQuantity } from "../output/words.js";
import { entryOf } from "./describe.js";
import { type Amount, editQuota, type QuotaOptions, whichBudget } from "./edit-quota.js";

export function grant(options: QuotaOptions & Amount): Promise<void> {
  const [unit, amount] =
    options.usd === undefined ? ["tokens", options.tokens] : ["usd", options.usd];
  if (amount === undefined) throw new Error("A top-up is --usd N or --tokens N.");
  return editQuota(options, {
    pick: (inputs) => ["budget", options.budget ?? onlyBudget(inputs.organization.value)],
    write({ id, leaf }) {
      const own = (leaf as Budget | undefined)?.unit ?? unit;
      if (own !== unit)
        throw new Error(`Budget ${id} is not in ${unit}. Top it up with --${own} N.`);
      return { grants: [{ scope: "budget", id, amount }] };
    },
    conclude(target, after, inputs) {
      const { id, unit, extra, resetsAt, timeZone, ...entry } = entryOf(after, target, inputs);
      const until = `${wallClock(resetsAt, timeZone)} ${timeZone}`;
      return `Granted ${exactQuantity(amount, unit)}. Budget ${id} has ${exactQuantity(extra, unit)} on top of its ${exactQuantity(entry.limit, unit)} until ${until}.`;
    },
  });
}

function onlyBudget(settings: Settings): string {
  const names = Object.keys(levelsOf(settings).budget);
  if (names.length === 1) return names[0] as string;
  if (names.length === 0) throw new Error("No budget is set, and only a budget takes a top-up.");
  throw whichBudget(names);
}
