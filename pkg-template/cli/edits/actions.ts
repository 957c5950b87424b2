// The commands that change the organization file.

import { withEnforcement } from "../../document/enforcement.js";
import { millisOf } from "../../document/moment.js";
import { changesOf } from "../../document/write.js";
import { print } from "../output/terminal.js";
import { describe, entryOf } from "./describe.js";
import { editQuota, type QuotaOptions } from "./edit-quota.js";
import { type EditOptions, editOrganization } from "./organization-file.js";

export { grant } from "./grant.js";
export { set } from "./set.js";

export function remove(options: QuotaOptions): Promise<void> {
  return editQuota(options, {
    write: ({ scope, id }) => ({ changes: changesOf(scope, id, null) }),
    conclude: ({ scope, id }) =>
      `Removed ${scope === "budget" ? "" : "the quota on "}${scope} ${id}.`,
  });
}

export function reset(options: QuotaOptions): Promise<void> {
  return editQuota(options, {
    isWayOut: true,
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
