import { QuotaError } from "./error.js";
import { unexpected } from "./given.js";

/** Timers treat a longer delay as 1 ms. */
export const LONGEST_DELAY = 2 ** 31 - 1;

export function checkDelay(millis: unknown, path: string): number {
  if (typeof millis === "number" && millis > 0 && millis <= LONGEST_DELAY) return millis;
  throw unexpected("bad-setup", path, millis, `milliseconds from 1 to ${LONGEST_DELAY}`);
}

export function isThenable<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

export const timedOut = (what: string, millis: number): QuotaError =>
  new QuotaError("timeout", what, `gave no answer in ${millis} ms`);

/** `answer` itself if it is already here, or else a promise of it that gives up after `millis`. */
export function within<T>(
  millis: number,
  what: string,
  answer: T | PromiseLike<T>,
): T | Promise<T> {
  if (!isThenable(answer)) return answer;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(timedOut(what, millis)), millis);
    const then = (settle: (outcome: T) => void) => (outcome: T) => {
      clearTimeout(timer);
      settle(outcome);
    };
    answer.then(then(resolve), then(reject));
  });
}
