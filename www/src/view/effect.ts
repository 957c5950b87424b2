// What an edit does to a count, in words. They follow from the answers before and after it.

import type { Entry } from "daily-quota";
import { quotasOf } from "daily-quota/host";
import { type Draft, idOf } from "../data/draft.js";
import { agentOf, keyOf } from "../data/groups.js";
import type { Workspace } from "../data/workspace.js";
import { amount, nounOf, viewerTime } from "./format.js";

/** `now` is the moment of the write that gave `after`. */
export function effectOf(draft: Draft, workspace: Workspace, now: number, after?: Entry): string {
  const { action, scope } = draft;
  if (action === "reset") {
    return `Its count starts again from now${scope === "budget" ? ", and a top-up lapses" : ""}.`;
  }
  if (action === "remove") return `This ${nounOf(scope)} will no longer stop any launch.`;
  if (action === "grant") return "A top-up adds to the limit until the window resets.";
  if (action === "add" && scope === "budget") return "It counts all of its current window.";

  const isAfresh = after?.since !== undefined && Number(new Date(after.since)) === now;
  if (action === "edit") {
    return isAfresh
      ? "It is written anew, and counts from now."
      : changeOf(draft, workspace, after);
  }
  if (scope === "budget") return "It keeps what it has counted.";
  const unsure =
    action === "move" && scope === "key"
      ? "Within one agent's keys it keeps its count. Anywhere else it counts from now."
      : "A new quota counts from now.";
  const count = isAfresh ? "It counts from now." : "It keeps the count of the earlier quota.";
  return (after ? count : unsure) + siblingOf(draft, workspace);
}

function changeOf(draft: Draft, { count }: Workspace, after: Entry | undefined): string {
  const standings = count.status === "counted" ? count.survey.standings : [];
  const before = standings.find(({ entry }) => keyOf(entry) === keyOf(draft))?.entry;
  if (!before || !after) return "A new limit keeps the count. A new window or owner can change it.";
  const basis = (it: Entry) => String([it.windowStart, it.resetsAt, it.unit, it.account, it.key]);
  if (basis(before) === basis(after) || before.count === after.count) {
    return `The ${nounOf(draft.scope)} keeps what it has counted.`;
  }
  const [from, to] = [before, after].map((entry) => amount(entry.count, entry.unit));
  const start = `Its ${after.per} then starts ${viewerTime(after.windowStart, "dated")} your time.`;
  return `Its count goes from ${from} to ${to}. ${before.windowStart === after.windowStart ? "" : start}`;
}

function siblingOf(draft: Draft, { edits, lineages }: Workspace): string {
  const agent = draft.scope === "key" && agentOf(lineages?.value, idOf(draft));
  const sibling =
    agent &&
    quotasOf(edits.settings).find(
      ({ scope, id }) =>
        scope === "key" && id !== draft.from?.id && agentOf(lineages?.value, id) === agent,
    );
  if (!sibling) return "";
  return ` The quota on ${sibling.id} stays, and still refuses this agent at its own limit. To replace that one, move it.`;
}
