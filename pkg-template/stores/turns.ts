import { timedOut } from "../input/deadline.js";

/** What an attempt gives when another connection holds the lock. */
export const BUSY = Symbol("busy");

interface Waiter {
  attempt(): unknown;
  resolve(result: never): void;
  reject(error: unknown): void;
  timer: ReturnType<typeof setTimeout>;
}

/** How long waiters may run before the event loop has a turn. */
const SLICE_MS = 5;

/** Work that waits for a lock, in order of arrival and without blocking the event loop. */
export class Turns {
  readonly #waiters = new Set<Waiter>();
  #isPolling = false;

  /** The result itself if the lock is free, or else a promise of it. Work that gives up never runs. */
  take<T>(attempt: () => T | typeof BUSY, timeoutMs: number): T | Promise<T> {
    const result = this.#waiters.size === 0 ? attempt() : BUSY;
    if (result !== BUSY) return result;
    return new Promise((resolve, reject) => {
      const giveUp = () => {
        this.#waiters.delete(waiter);
        reject(timedOut("the store", timeoutMs));
      };
      const waiter = { attempt, resolve, reject, timer: setTimeout(giveUp, timeoutMs) };
      this.#waiters.add(waiter);
      this.#pollSoon();
    });
  }

  #pollSoon(): void {
    if (this.#isPolling || this.#waiters.size === 0) return;
    this.#isPolling = true;
    // The jitter keeps processes from trying in step.
    setTimeout(() => this.#poll(), 1 + Math.random() * 3);
  }

  #poll(): void {
    const end = performance.now() + SLICE_MS;
    for (const waiter of this.#waiters) {
      try {
        const result = waiter.attempt();
        if (result === BUSY) break;
        waiter.resolve(result as never);
      } catch (error) {
        waiter.reject(error);
      }
      clearTimeout(waiter.timer);
      this.#waiters.delete(waiter);
      if (performance.now() > end) break;
    }
    this.#isPolling = false;
    this.#pollSoon();
  }
}
