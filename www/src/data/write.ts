// One edit, as a write of the package's own. It can be made again on a file that has changed.

import type { Lineages, Settings } from "daily-quota";
import * as host from "daily-quota/host";
import type { Draft } from "./draft.js";
import { amountOf, type Change, changeOf, typedOf } from "./fields.js";

export interface Edit {
  draft: Draft;
  now: number;
}

export interface Documents {
  /** With the edits so far. */
  settings: Settings;
  /** As it was last saved. */
  saved: Settings;
  lineages: Lineages | undefined;
}

export async function write({ draft, now }: Edit, documents: Documents): Promise<Settings> {
  const { action, scope, from } = draft;
  const { settings, lineages } = documents;
  const launch = (steps: Partial<host.Write>) =>
    host.launchSettings({ settings, now, keyLineages: () => lineages ?? [], ...steps });
  const old = from && host.findQuota(settings, scope, from.id);
  const named = { scope, id: from?.id ?? "" };

  if (action === "reset") return launch({ resets: [named] });
  if (action === "grant")
    return launch({ grants: [{ scope: "budget", id: named.id, amount: amountOf(draft) }] });
  const removal = { changes: host.changesOf(scope, named.id, null) };
  if (action === "remove") return old ? launch(removal) : settings;
  if (action !== "edit") {
    // A quota that was removed because it was broken has no count to hand on.
    const alone = () => launch(arrival(draft, { ...documents, saved: settings }));
    return launch(arrival(draft, documents)).catch(alone);
  }

  const whole = { changes: host.changesOf(scope, named.id, changeOf(draft)) };
  if (!old) return launch(whole);
  try {
    return await launch({ changes: host.changesOf(scope, named.id, changedFields(draft)) });
  } catch {
    // A broken leaf needs every field, and one that has no `since` must be made anew.
    return launch(whole).catch(async () => launch({ ...whole, settings: await launch(removal) }));
  }
}

/** Leaves alone what someone else may have changed. A new `per` or `unit` drops other fields. */
function changedFields(draft: Draft): Change {
  const [before, after] = [changeOf({ ...draft, ...typedOf(draft.from?.leaf) }), changeOf(draft)];
  const differs = (name: string) =>
    JSON.stringify(before[name as keyof Change]) !== JSON.stringify(after[name as keyof Change]);
  const isSent = (name: string) =>
    differs(name) || (name === "on" && differs("per")) || (name === "limit" && differs("unit"));
  return Object.fromEntries(Object.entries(after).filter(([name]) => isSent(name)));
}

/**
 * An add or a move. All that is not saved yet is one write, so the quotas that have been removed
 * since are put back and removed in this one, which lets them hand on their counts.
 */
function arrival(draft: Draft, { settings, saved }: Documents): Partial<host.Write> {
  const { scope, from } = draft;
  const id = draft.id.trim();
  const kept = host.quotasOf(settings);
  const ids = new Set(kept.flatMap((quota) => (quota.scope === scope ? quota.id : [])));
  const gone = (scope === "budget" ? [] : host.quotasOf(saved)).filter(
    (quota) => quota.scope === scope && !ids.has(quota.id),
  );
  const namesake = host.findQuota(host.documentOf(gone), scope, id);
  const removed = gone.filter((quota) => quota.id !== namesake?.id).map((it) => [it.id, null]);
  const isMove = from !== undefined && !namesake;
  const steps = [...removed, ...(isMove ? [] : [[id, changeOf(draft)]])];
  if (from && !isMove) steps.push([from.id, null]);

  const [level = ""] = Object.keys(host.changesOf(scope, id, null) ?? {});
  return {
    settings: host.withQuotas(settings, gone),
    changes: { [level]: Object.fromEntries(steps) },
    moves: isMove ? [{ scope, id: from.id, to: id, force: draft.isForced }] : [],
  };
}
