// The commands that change the organization file.

import { findQuota, lineageOf } from "../document/find.js";
import { enabledPlugins } from "../document/levels.js";
import type { Change, Write } from "../document/types.js";
import { changesOf, launchSettings } from "../document/write.js";
import { name as PLUGIN } from "../index.js";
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
  leaf: unknown;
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
    return { changes: changesOf(scope, id, change) };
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
    ({ scope, id }) => ({ changes: changesOf(scope, id, null) }),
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
  return editQuota(
    options,
    ({ scope, id }) => ({ moves: [{ scope, id, to }] }),
    ({ scope }, after) => `Moved to ${describe(after, { scope, id: to })}.`,
  );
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
  write: (target: Target) => Partial<Write>,
  conclude: (target: Target, after: Settings, inputs: Inputs) => string,
  first?: Settings,
): Promise<void> {
  const sentences: string[] = [];
  const edit = async (inputs: Inputs) => {
    const settings = inputs.organization.value;
    const scope = options.key === undefined ? "account" : "key";
    const id = options.key ?? inputs.account();
    const target = { scope, id, leaf: findQuota(settings, scope, id)?.leaf } as const;
    const keyLineages = () => inputs.lineages();
    const { now } = inputs;
    const after = await launchSettings({ settings, now, keyLineages, ...write(target) });
    sentences.push(conclude(target, after, inputs));
    if (!inputs.isEnabled(after)) sentences.push(NOT_ENFORCED);
    return after;
  };
  const revision = await editOrganization(options, edit, first);
  for (const sentence of [...sentences, `Revision ${revision}`]) print(sentence);
}

function isOrphan({ scope, id }: Target, inputs: Inputs): boolean {
  return scope === "key" && !lineageOf(inputs.lineages(), id);
}

function describe(settings: Settings, { scope, id }: Pick<Target, "scope" | "id">): string {
  const leaf = findQuota(settings, scope, id)?.leaf as Leaf;
  const { limit, reset, timeZone, since } = leaf;
  const tokens = `${grouped(limit)} tokens a day`;
  return `${scope} ${id}: ${tokens} from ${reset} ${timeZone}, counted since ${since}`;
}

function localZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}
