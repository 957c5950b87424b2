// The budgets that `install` keeps in the user's own file: one for each period and unit.

import { rmSync } from "node:fs";
import { withEnforcement } from "../../document/enforcement.js";
import { levelsOf, quotasOf } from "../../document/levels.js";
import { launchSettings } from "../../document/write.js";
import type { Budget, Settings } from "../../types.js";
import { editOrganization } from "../edits/organization-file.js";
import { allowance } from "../output/words.js";
import { FIRST_USER_SETTINGS, localZone, userFile } from "../sources/defaults.js";

export const PERIODS = ["day", "week", "month"] as const;

export interface Cap extends Pick<Budget, "unit" | "limit"> {
  per: (typeof PERIODS)[number];
}

const nameOf = ({ per, unit }: Omit<Cap, "limit">) => `${per}-${unit}`;

const NAMES = PERIODS.flatMap((per) =>
  (["usd", "tokens"] as const).map((unit) => nameOf({ per, unit })),
);

/** Gives a sentence that says what was set. */
export async function setBudget(cap: Cap): Promise<string> {
  const name = nameOf(cap);
  let budget: Budget | undefined;
  const edit = async (settings: Settings) => {
    const budgets = levelsOf(settings).budget as Record<string, Budget | undefined>;
    // A new budget's days start when the others' do.
    const { reset = "00:00", timeZone = localZone() } =
      budgets[name] ?? NAMES.map((other) => budgets[other]).find(Boolean) ?? {};
    const change = { ...cap, reset, timeZone, account: null, key: null };
    const after = await launchSettings({
      settings,
      now: Date.now(),
      changes: { budgets: { [name]: change } },
    });
    budget = levelsOf(after).budget[name] as Budget;
    return withEnforcement(after, true);
  };
  await editOrganization(
    { org: userFile() },
    (inputs) => edit(inputs.organization.value),
    FIRST_USER_SETTINGS,
  );
  return `Set budget ${name}: ${allowance(cap)}, from ${budget?.reset} ${budget?.timeZone}.`;
}

/** The file goes too, unless the person has put something of their own in it. */
export async function removeBudgets(): Promise<Cap[]> {
  let removed: Cap[] = [];
  let isBare = false;
  await editOrganization({ org: userFile() }, async (inputs) => {
    const settings = inputs.organization.value;
    const ours = quotasOf(settings).filter(
      ({ scope, id }) => scope === "budget" && NAMES.includes(id),
    );
    removed = ours.map(({ leaf }) => leaf as Cap);
    const budgets = Object.fromEntries(ours.map(({ id }) => [id, null]));
    const after = await launchSettings({ settings, now: Date.now(), changes: { budgets } });
    isBare = contentOf(withEnforcement(after, true)) === contentOf(FIRST_USER_SETTINGS);
    return after;
  });
  if (isBare) rmSync(userFile());
  return removed;
}

/** Its values, whatever empty levels stand around them. */
function contentOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const fields = Object.entries(value).map(([name, field]) => [name, contentOf(field)]);
  return fields.flatMap(([name, content]) => (content ? `${name}(${content})` : [])).join();
}
