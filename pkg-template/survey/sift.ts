// A question stops at its first fault. These find every quota that has one.

import type { Written } from "../document/levels.js";
import { QuotaError } from "../input/error.js";
import type { Fault, Named } from "./types.js";

/** What `ask` throws about its input. */
export function faultOf(ask: () => unknown): Fault | null {
  try {
    ask();
    return null;
  } catch (thrown) {
    if (!(thrown instanceof QuotaError) || thrown.code === "internal-error") throw thrown;
    const { code, path, problem } = thrown;
    return { code, path, problem };
  }
}

/** What `ask` answers, or nothing if its input is at fault. */
export function answerOf<T>(ask: () => T): T | undefined {
  let answer: T | undefined;
  faultOf(() => {
    answer = ask();
  });
  return answer;
}

/** Halves a list that fails, so that a few faults among many quotas take few questions. */
export function sift(
  quotas: Written[],
  check: (some: Written[]) => Fault | null,
): { sound: Written[]; faults: (Named & Fault)[] } {
  const [first] = quotas;
  const fault = first && check(quotas);
  if (!fault) return { sound: quotas, faults: [] };
  if (quotas.length === 1) {
    return { sound: [], faults: [{ scope: first.scope, id: first.id, ...fault }] };
  }
  const half = quotas.length >> 1;
  const halves = [quotas.slice(0, half), quotas.slice(half)].map((some) => sift(some, check));
  return { sound: halves.flatMap((it) => it.sound), faults: halves.flatMap((it) => it.faults) };
}

/**
 * `some`, and for each other account in `all` a quota that counts nothing yet. Without them, the
 * records of `Lab` would look like a misspelling of `lab` although `Lab` has a quota of its own.
 */
export function withNamesakes(some: Written[], all: Written[], now: number): Written[] {
  const leaf = { limit: 0, since: new Date(now + 1), reset: "00:00", timeZone: "UTC" };
  const others = all.flatMap(({ scope, id, leaf: written }): Written[] => {
    const account = scope === "account" ? id : (written as { account?: string }).account;
    return scope === "key" || !account ? [] : [{ scope: "account", id: account, leaf }];
  });
  return [...others, ...some];
}
