import { checkDelay } from "../input/deadline.js";
import { QuotaError } from "../input/error.js";
import { unexpected } from "../input/given.js";
import type { Watcher } from "./types.js";

// Taken at load, before a test can mock them.
const realSetImmediate = globalThis.setImmediate;
const realClock = performance.now.bind(performance);

const isPolling = new WeakMap<Watcher, boolean>();

/** Runs `poll`, which must not reject, at each tick that finds no poll under way. */
export function startWatcher(
  everyMs: number,
  poll: (isClosed: () => boolean) => Promise<void>,
): Watcher {
  let isClosed = false;
  const tick = async () => {
    if (isPolling.get(watcher)) return;
    isPolling.set(watcher, true);
    await poll(() => isClosed);
    isPolling.set(watcher, false);
  };
  const timer = setInterval(tick, checkDelay(everyMs, "everyMs"));
  const watcher: Watcher = {
    close() {
      isClosed = true;
      clearInterval(timer);
    },
  };
  isPolling.set(watcher, false);
  return watcher;
}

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
