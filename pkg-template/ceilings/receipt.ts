import { within } from "../input/deadline.js";
import { checkRows } from "./checks.js";
import { type Counters, UNCOVERED } from "./counters.js";
import { amountsOf, type Toll } from "./rules.js";
import type { Allowed } from "./types.js";

/** A charge that was made, and may be corrected once. */
export interface Receipt {
  counters: Counters;
  timeoutMs: number;
  user: string;
  toll: Toll;
  amounts: number[];
  era: unknown;
  now: number;
  storing: Promise<unknown> | undefined;
}

export function allow(receipt: Receipt, advisory: string | null): Allowed {
  return {
    allowed: true,
    advisory,
    settle: (changed) => settle(receipt, changed),
    release: () => correct(receipt, []),
  };
}

async function settle(receipt: Receipt, changed: Parameters<Allowed["settle"]>[0]): Promise<void> {
  const { toll } = receipt;
  const isRead = changed?.write === false;
  await correct(receipt, isRead ? toll.asRead : amountsOf(toll, checkRows(changed?.rows)));
}

const spent = (amount = UNCOVERED) => Math.max(amount, 0);

async function correct(receipt: Receipt, really: number[]): Promise<void> {
  const { counters, timeoutMs, user, amounts, era, now } = receipt;
  const changes = amounts.map((amount, at) => spent(really[at]) - spent(amount));
  const store = () => changes.some(Boolean) && counters.correct(user, changes, era, now);
  // One that failed changed nothing, so it may be tried again. One that is slow goes on.
  receipt.storing ??= Promise.try(store).catch((error) => {
    receipt.storing = undefined;
    throw error;
  });
  await within(timeoutMs, "the store", receipt.storing);
}
