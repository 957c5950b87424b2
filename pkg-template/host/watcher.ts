import { checkDelay } from "../input/deadline.js";
import type { Watcher } from "./types.js";

export const isPolling = new WeakMap<Watcher, boolean>();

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
