import { checkDelay } from "../input/deadline.js";
import { QuotaError } from "../input/error.js";
import { unexpected } from "../input/given.js";
import type { Watcher } from "./types.js";
import { isPolling } from "./watcher.js";

// Taken at load, before a test can mock them.
const realSetImmediate = globalThis.setImmediate;
const realClock = performance.now.bind(performance);

/**
 * For tests that mock every timer: waits for the poll that a tick began. Rejects with `timeout`
 * after `deadlineMs` of real time.
 */
export async function pollSettledAfterTick(
  watcher: Watcher,
  { deadlineMs = 5000 }: { deadlineMs?: number } = {},
): Promise<void> {
  if (!isPolling.has(watcher)) throw unexpected("bad-setup", "watcher", watcher, "a watcher");
  const deadline = realClock() + checkDelay(deadlineMs, "deadlineMs");
  do {
    await new Promise((resume) => realSetImmediate(resume));
    if (!isPolling.get(watcher)) return;
  } while (realClock() < deadline);
  throw new QuotaError("timeout", "the poll", `did not settle by its deadline of ${deadlineMs} ms`);
}
