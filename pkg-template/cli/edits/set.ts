import { PLUGIN } from "../../document/enforcement.js";
import { keyOf, lineageOf } from "../../document/find.js";
import type { Written } from "../../document/levels.js";
import type { Change } from "../../document/types.js";
import { changesOf } from "../../document/write.js";
import { wallClock } from "../../index.js";
import type { Entry } from "../../types.js";
import { exactQuantity, ownerOf } from "../output/words.js";
import { localZone } from "../sources/defaults.js";
import type { Inputs } from "../sources/inputs.js";
import { describe, entryOf } from "./describe.js";
import { type Amount, editQuota, type QuotaOptions } from "./edit-quota.js";

type SetOptions = QuotaOptions & Amount & Change;

const ORPHANED = "That key is in no agent's lineage, so a quota on it limits no launch.";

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
      return [`Set ${describe(entry)}.`, ...effects(target, entry, inputs), ...warning].join(" ");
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

/** What the change does besides setting its fields. */
function effects(target: Written, after: Entry, inputs: Inputs): string[] {
  try {
    const before = entryOf(inputs.organization.value, target, inputs);
    return [...formerOwner(before, after), ...movedStart(before, after), ...lapsed(before, after)];
  } catch {
    // A quota that is new, or was broken, had no count.
    return [];
  }
}

/** A mistyped owner would lift a limit in silence. The same key may be in another letter case. */
function formerOwner(before: Entry, after: Entry): string[] {
  const keyIn = ({ key }: Entry) => key && keyOf(key);
  const isSame = before.account === after.account && keyIn(before) === keyIn(after);
  return isSame ? [] : [`Until now it was for ${ownerOf(before)}.`];
}

/** A count is of the usage since its window's start, so it changes when that does. */
function movedStart(before: Entry, after: Entry): string[] {
  if (before.windowStart === after.windowStart) return [];
  const [from, to] = [before, after].map((it) => wallClock(it.windowStart, after.timeZone));
  const window = before.per === after.per ? after.per : "window";
  return [
    `The ${window}'s start moves from ${from} to ${to}, and usage from before that does not count.`,
  ];
}

const lapsed = ({ extra, unit }: Entry, after: Entry): string[] =>
  extra > after.extra ? [`Its top-up of ${exactQuantity(extra, unit)} has lapsed.`] : [];
