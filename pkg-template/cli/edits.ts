// The commands that change the organization file.

import { launchSettings } from "../host/launch-settings.js";
import { enabledPlugins } from "../host/situation.js";
import type { Change, Write } from "../host/types.js";
import { name as PLUGIN } from "../index.js";
import { LEVELS } from "../plugin/document.js";
import type { Leaf, Scope, Settings } from "../types.js";
import { type Inputs, NOT_ENFORCED } from "./inputs.js";
import { type EditOptions, editOrganization } from "./organization-file.js";
import { grouped, print } from "./terminal.js";

interface QuotaOptions extends EditOptions {
  key?: string;
}

/** The quota that a command is about, with its leaf if it has one. */
interface Target {
  scope: Scope;
  id: string;
  leaf: Leaf | undefined;
}

const ORPHANED = "That key is in no agent's lineage, so a quota on it limits no launch";

export function set(options: QuotaOptions & Change): Promise<void> {
  const { account, limit, reset, timeZone } = options;
  const launch = account === undefined ? {} : { account: { name: account } };
  const first = { plugins: { "limit-check": [PLUGIN] }, launch };
  const write = ({ scope, id, leaf }: Target) => {
    const change = leaf
      ? { limit, reset, timeZone }
      : { limit, reset: reset ?? "00:00", timeZone: timeZone ?? localZone() };
    return changing(scope, [[id, change]]);
  };
  const conclude = (target: Target, after: Settings, inputs: Inputs) => {
    const warning = !target.leaf && isOrphan(target, inputs) ? ` ${ORPHANED}.` : "";
    return `Set ${describe(after, target)}.${warning}`;
  };
  return editQuota(options, write, conclude, first);
}

export function remove(options: QuotaOptions): Promise<void> {
  return editQuota(
    options,
    ({ scope, id }) => changing(scope, [[id, null]]),
    ({ scope, id }) => `Removed the quota on ${scope} ${id}.`,
  );
}

export function reset(options: QuotaOptions): Promise<void> {
  return editQuota(
    options,
    ({ scope, id }) => ({ resets: [{ scope, id }] }),
    (target, after) => `Reset ${describe(after, target)}.`,
  );
}

export function move(options: QuotaOptions & { to: string }): Promise<void> {
  const { to } = options;
  const write = ({ scope, id, leaf }: Target, before: Settings) => {
    if (leaf && findLeaf(before, scope, to)) {
      throw new Error(`There is already a quota on ${scope} ${to}. Remove it first.`);
    }
    const { limit, reset, timeZone } = leaf ?? {};
    return changing(scope, [
      [to, { limit, reset, timeZone }],
      [id, null],
    ]);
  };
  return editQuota(options, write, ({ scope, leaf }, after, inputs) => {
    const moved = { scope, id: to };
    // A mistyped id would lift the limit, and moving back would not bring the count back.
    if (isOrphan(moved, inputs)) throw new Error(`${ORPHANED}. Nothing was moved.`);
    // Fields of the operator's own, such as a note, move with it.
    const written = findLeaf(after, scope, to) as Leaf;
    Object.assign(written, { ...leaf, ...written });
    return `Moved to ${describe(after, moved)}.`;
  });
}

export const enable = (options: EditOptions) => setEnabled(options, true);

export const disable = (options: EditOptions) => setEnabled(options, false);

async function setEnabled(options: EditOptions, isEnabled: boolean): Promise<void> {
  const revision = await editOrganization(options, async (inputs) => {
    const settings = inputs.organization.value;
    const names = inputs.located(() => enabledPlugins(settings));
    if (isEnabled && names.includes(PLUGIN)) return settings;
    const checks = isEnabled ? [...names, PLUGIN] : names.filter((name) => name !== PLUGIN);
    return { ...settings, plugins: { ...settings.plugins, "limit-check": checks } };
  });
  print(`The quotas are ${isEnabled ? "enforced" : "kept, and not enforced"}.`);
  print(`Revision ${revision}`);
}

async function editQuota(
  options: QuotaOptions,
  write: (target: Target, before: Settings) => Pick<Write, "changes" | "resets">,
  conclude: (target: Target, after: Settings, inputs: Inputs) => string,
  first?: Settings,
): Promise<void> {
  const sentences: string[] = [];
  const edit = async (inputs: Inputs) => {
    const settings = inputs.organization.value;
    const scope = options.key === undefined ? "account" : "key";
    const id = options.key ?? inputs.account();
    const target = { scope, id, leaf: findLeaf(settings, scope, id) } as const;
    const keyLineages = () => inputs.lineages();
    const { now } = inputs;
    const after = await launchSettings({ settings, now, keyLineages, ...write(target, settings) });
    sentences.push(conclude(target, after, inputs));
    if (!inputs.isEnabled(after)) sentences.push(NOT_ENFORCED);
    return after;
  };
  const revision = await editOrganization(options, edit, first);
  for (const sentence of [...sentences, `Revision ${revision}`]) print(sentence);
}

function changing(scope: Scope, changes: [string, Change | null][]): Pick<Write, "changes"> {
  return { changes: { [LEVELS[scope]]: Object.fromEntries(changes) } };
}

/** As in a write, the exact spelling comes first. */
function findLeaf(settings: Settings, scope: Scope, id: string): Leaf | undefined {
  const leaves = Object.entries(settings.launch?.limits?.tokens?.[LEVELS[scope]] ?? {});
  const exact = leaves.find(([stored]) => stored === id);
  return (exact ?? leaves.find(([stored]) => scope === "key" && isSameKey(stored, id)))?.[1];
}

const isSameKey = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

function isOrphan({ scope, id }: Pick<Target, "scope" | "id">, inputs: Inputs): boolean {
  const isIt = (key: string) => isSameKey(key, id);
  return scope === "key" && !inputs.lineages().some((keys) => keys.some(isIt));
}

function describe(settings: Settings, { scope, id }: Pick<Target, "scope" | "id">): string {
  const { limit, reset, timeZone, since } = findLeaf(settings, scope, id) as Leaf;
  const tokens = `${grouped(limit)} tokens a day`;
  return `${scope} ${id}: ${tokens} from ${reset} ${timeZone}, counted since ${since}`;
}

function localZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}
