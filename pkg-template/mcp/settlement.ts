// What a call that has run really spent.

import type { Passage } from "./passage.js";
import type { Result } from "./sdk.js";
import type { ToolResult } from "./types.js";

/** Whether a result could change what was charged. */
export const isOpen = ({ charge, isWrite, rule }: Passage): boolean =>
  charge !== undefined && isWrite && rule.changed !== undefined;

/** Settles on a tool's own result, and gives the advisory as it then stands. */
export async function settle(passage: Passage, result: Result): Promise<string | null> {
  const { gate, charge, rule, rows, user, tier } = passage;
  try {
    const really = result.isError ? await reported(passage, result) : await rule.changed?.(result);
    if (really === rows || (result.isError && really === undefined))
      return charge?.advisory ?? null;
    await charge?.settle({ rows: really as number });
    return await gate.options.ceilings.advisory(user as string, { tier });
  } catch (cause) {
    // The write has happened, and a refusal would have the client repeat it.
    gate.sdk.report(cause);
    return charge?.advisory ?? null;
  }
}

/** For a call that ended without its write. It stays a call, and a write if `changed` says so. */
export async function settleUnwritten(passages: Passage[], result?: Result): Promise<void> {
  for (const passage of passages) {
    if (!passage.isWrite) continue;
    const rows = result && (await reported(passage, result));
    const settling = passage.charge?.settle(rows ? { rows } : { write: false });
    await settling?.catch((cause) => passage.gate.sdk.report(cause));
  }
}

/** `changed` may have been written for successes alone, so on other results a throw is no answer. */
async function reported({ rule }: Passage, result: ToolResult): Promise<number | undefined> {
  try {
    return (await rule.changed?.(result)) ?? undefined;
  } catch {
    return undefined;
  }
}
