// The commands that change the organization file.

import { PLUGIN, withEnforcement } from "../document/enforcement.js";
import { findQuota, lineageOf } from "../document/find.js";
import { documentOf, quotasOf, type Written } from "../document/levels.js";
import { millisOf } from "../document/moment.js";
import type { Change, Write } from "../document/types.js";
import { changesOf, launchSettings } from "../document/write.js";
import { report, wallClock } from "../index.js";
import { QuotaError } from "../input/error.js";
import type { Budget, Entry, Scope, Settings } from "../types.js";
import { type Inputs, NOT_ENFORCED } from "./inputs.js";
import { type EditOptions, editOrganization } from "./organization-file.js";
import { print } from "./terminal.js";
import { allowance, ownerOf, quantity } from "./words.js";

interface QuotaOptions extends EditOptions {
  key?: string;
  budget?: string;
}

interface Amount {
  usd?: number;
  tokens?: number;
}

type SetOptions = QuotaOptions & Amount & Change;

/** The quota that a command is about, with its leaf if it has one. */
type Target = Written;

interface Steps {
  write(target: Target): Partial<Write>;
  conclude(target: Target, after: Settings, inputs: Inputs): string;
  pick?(inputs: Inputs): [Scope, string];
  /** The document to start from if there is no file yet. */
  first?: Settings;
}

const ORPHANED = "That key is in no agent's lineage, so a quota on it limits no launch.";
/** For a clock that is read a moment after the one that gave `--now`. */
const SLACK_MS = 5000;

export function set(options: SetOptions): Promise<void> {
  const { account, key } = options;
  const launch = account === undefined ? {} : { account: { name: account } };
  return editQuota(options, {
    first: { plugins: { "limit-check": [PLUGIN] }, launch },
    write: ({ scope, id, leaf }) => ({ changes: changesOf(scope, id, changeOf(options, !leaf)) }),
    conclude(target, after, inputs) {
      const entry = entryOf(after, target, inputs);
      const isNewKey =
        key !== undefined && (target.scope === "key" ? !target.leaf : options.lineages);
      const warning = isNewKey && !lineageOf(inputs.lineages(), key) ? [ORPHANED] : [];
      return [`Set ${describe(entry)}.`, ...movedStart(target, entry, inputs), ...warning].join(
        " ",
      );
    },
  });
}

function changeOf(options: SetOptions, isNew: boolean): Change {
  const { budget, account, key, usd, tokens, per, on, warnAt } = options;
  const reset = options.reset ?? (isNew ? "00:00" : undefined);
  const timeZone = options.timeZone ?? (isNew ? localZone() : undefined);
  if (budget === undefined) {
    if ((usd ?? per ?? on ?? warnAt) === undefined)
      return { limit: options.limit ?? tokens, reset, timeZone };
    throw new Error(
      "--usd, --per, --on and --warn-at are for a budget. Name one with --budget NAME.",
    );
  }
  if (options.limit !== undefined || (isNew && (usd ?? tokens) === undefined)) {
    throw new Error("A budget's limit is --usd N or --tokens N.");
  }
  const unit = usd !== undefined ? "usd" : tokens !== undefined ? "tokens" : undefined;
  const window = { per: per ?? (isNew ? "day" : undefined), on, reset, timeZone };
  return { account, key, unit, limit: usd ?? tokens, warnAt, ...window };
}

/** A count is of the usage since its window's start, so it changes when that does. */
function movedStart(target: Target, after: Entry, inputs: Inputs): string[] {
  try {
    const before = entryOf(inputs.organization.value, target, inputs);
    if (before.windowStart === after.windowStart) return [];
    const [from, to] = [before, after].map((it) => wallClock(it.windowStart, after.timeZone));
    return [
      `The ${after.per}'s start moves from ${from} to ${to}, and usage from before that does not count.`,
    ];
  } catch {
    // A quota that is new, or was broken, had no count.
    return [];
  }
}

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

export function remove(options: QuotaOptions): Promise<void> {
  return editQuota(options, {
    write: ({ scope, id }) => ({ changes: changesOf(scope, id, null) }),
    conclude: ({ scope, id }) =>
      `Removed ${scope === "budget" ? "" : "the quota on "}${scope} ${id}.`,
  });
}

export function reset(options: QuotaOptions): Promise<void> {
  return editQuota(options, {
    write: ({ scope, id }) => ({ resets: [{ scope, id }] }),
    // It reads nothing of the leaf, which may have faults that a reset leaves alone.
    conclude: ({ scope, id }, _, { now }) =>
      `Reset ${scope} ${id}: counted since ${new Date(millisOf(now)).toISOString()}.`,
  });
}

export function move(options: QuotaOptions & { to: string; force?: true }): Promise<void> {
  const { to, force } = options;
  return editQuota(options, {
    write: ({ scope, id }) => ({ moves: [{ scope, id, to, force }] }),
    conclude: ({ scope }, after, inputs) =>
      `${scope === "budget" ? "Renamed" : "Moved"} to ${describe(entryOf(after, { scope, id: to }, inputs))}.`,
  });
}

export const enable = (options: EditOptions) => setEnabled(options, true);

export const disable = (options: EditOptions) => setEnabled(options, false);

async function setEnabled(options: EditOptions, isEnabled: boolean): Promise<void> {
  const revision = await editOrganization(options, async (inputs) =>
    inputs.located(() => withEnforcement(inputs.organization.value, isEnabled)),
  );
  print(`The quotas are ${isEnabled ? "enforced" : "kept, and not enforced"}.`);
  print(`Revision ${revision}`);
}

async function editQuota(options: QuotaOptions, steps: Steps): Promise<void> {
  if (options.now !== undefined && millisOf(options.now) > Date.now() + SLACK_MS) {
    const problem = `is ${options.now}, which is in the future, and nothing would count until then`;
    throw new QuotaError("bad-time", "--now", problem);
  }
  const sentences: string[] = [];
  const edit = async (inputs: Inputs) => {
    const settings = inputs.organization.value;
    const [scope, id] = steps.pick?.(inputs) ?? pick(options, inputs);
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
    return after;
  };
  const revision = await editOrganization(options, edit, steps.first);
  for (const sentence of [...sentences, `Revision ${revision}`]) print(sentence);
}

function pick({ budget, key }: QuotaOptions, inputs: Inputs): [Scope, string] {
  if (budget !== undefined) return ["budget", budget];
  return key === undefined ? ["account", inputs.account()] : ["key", key];
}

/** One quota with no records, which says all but its count. */
function entryOf(settings: Settings, { scope, id }: Omit<Target, "leaf">, { now }: Inputs): Entry {
  const alone = documentOf([findQuota(settings, scope, id) as Written]);
  return report({ settings: alone, records: [], lineages: [], now })[0] as Entry;
}

function describe(entry: Entry): string {
  const { scope, id, on, reset, timeZone, since } = entry;
  const start = `${on === undefined ? "" : typeof on === "number" ? `day ${on} at ` : `${on} at `}${reset} ${timeZone}`;
  const counted = since === undefined ? `over the whole of this ${entry.per}` : `since ${since}`;
  const owner = scope === "budget" ? ` for ${ownerOf(entry)}` : "";
  return `${scope} ${id}: ${allowance(entry)}${owner} from ${start}, counted ${counted}`;
}

function localZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}
