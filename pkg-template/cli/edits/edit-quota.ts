// What every edit of one quota does: pick it, write it under the lock, and say what came of it.

import { findQuota } from "../../document/find.js";
import { type Levels, levelsOf, type Written } from "../../document/levels.js";
import { millisOf } from "../../document/moment.js";
import type { Write } from "../../document/types.js";
import { launchSettings } from "../../document/write.js";
import { QuotaError } from "../../input/error.js";
import { isPlain } from "../../input/given.js";
import type { Scope, Settings } from "../../types.js";
import { print } from "../output/terminal.js";
import { type Inputs, NOT_ENFORCED } from "../sources/inputs.js";
import { type EditOptions, editOrganization } from "./organization-file.js";

export interface QuotaOptions extends EditOptions {
  key?: string;
  budget?: string;
}

export interface Amount {
  usd?: number;
  tokens?: number;
}

/** A target is the quota that a command is about, with its leaf if it has one. */
interface Steps {
  write(target: Written): Partial<Write>;
  conclude(target: Written, after: Settings, inputs: Inputs): string;
  pick?(inputs: Inputs): [Scope, string];
  /** The document to start from if there is no file yet. */
  first?: Settings;
  /** Whether it must work on a file that fails the checks. */
  isWayOut?: boolean;
}

/** For a clock that is read a moment after the one that gave `--now`. */
const SLACK_MS = 5000;

export async function editQuota(options: QuotaOptions, steps: Steps): Promise<void> {
  if (options.now !== undefined && millisOf(options.now) > Date.now() + SLACK_MS) {
    const problem = `is ${options.now}, which is in the future, and nothing would count until then`;
    throw new QuotaError("bad-time", "--now", problem);
  }
  const sentences: string[] = [];
  const edit = async (inputs: Inputs) => {
    const stored = inputs.organization.value;
    const budgets: unknown = stored.launch?.limits?.budgets;
    // A daily quota can be reset beside budgets that are not even a level.
    const isSetAside =
      steps.isWayOut && options.budget === undefined && budgets !== undefined && !isPlain(budgets);
    const settings = isSetAside ? withBudgets(stored, undefined) : stored;
    const levels = inputs.located(() => levelsOf(settings));
    const [scope, id] =
      steps.pick?.(inputs) ?? (steps.first ? pick : pickExisting)(options, inputs, levels);
    const target = { scope, id, leaf: findQuota(settings, scope, id)?.leaf };
    const keyLineages = () => inputs.lineages();
    const after = await launchSettings({
      settings,
      now: inputs.now,
      keyLineages,
      ...steps.write(target),
    });
    sentences.push(steps.conclude(target, after, inputs));
    if (!inputs.isEnabled(after)) sentences.push(NOT_ENFORCED);
    return isSetAside ? withBudgets(after, budgets) : after;
  };
  const revision = await editOrganization(options, edit, steps.first);
  for (const sentence of [...sentences, `Revision ${revision}`]) print(sentence);
}

const withBudgets = ({ launch, ...rest }: Settings, budgets: unknown) =>
  ({ ...rest, launch: { ...launch, limits: { ...launch?.limits, budgets } } }) as Settings;

function pick({ budget, key }: QuotaOptions, inputs: Inputs): [Scope, string] {
  if (budget !== undefined) return ["budget", budget];
  return key === undefined ? ["account", inputs.account()] : ["key", key];
}

/** The same for a quota that must be there. With only budgets set, the file's account has none. */
function pickExisting(options: QuotaOptions, inputs: Inputs, levels: Levels): [Scope, string] {
  const { budget, key, account } = options;
  const names = Object.keys(levels.budget);
  const isInDoubt = (budget ?? key ?? account) === undefined && names.length > 0;
  if (isInDoubt && Object.keys(levels.account).length === 0) throw whichBudget(names);
  return pick(options, inputs);
}

export const whichBudget = (names: string[]): Error =>
  new Error(`Name one of these budgets with --budget: ${names.join(", ")}.`);
