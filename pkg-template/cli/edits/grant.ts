import { quotasOf } from "../../document/levels.js";
import { wallClock } from "../../index.js";
import type { Budget, Settings } from "../../types.js";
import { quantity } from "../words.js";
import { entryOf } from "./describe.js";
import { type Amount, editQuota, type QuotaOptions } from "./edit-quota.js";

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
      return `Granted ${quantity(amount, unit)}. Budget ${id} has ${quantity(extra, unit)} on top of its ${quantity(entry.limit, unit)} until ${until}.`;
    },
  });
}

function onlyBudget(settings: Settings): string {
  const names = quotasOf(settings).flatMap(({ scope, id }) => (scope === "budget" ? id : []));
  if (names.length === 1) return names[0] as string;
  if (names.length === 0) throw new Error("No budget is set, and only a budget takes a top-up.");
  throw new Error(`Name one of these budgets with --budget: ${names.join(", ")}.`);
}
