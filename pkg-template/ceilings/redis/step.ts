// What is sent to the script, and what it answers.

import { QuotaError } from "../../input/error.js";
import { unexpected } from "../../input/given.js";
import { storedInteger } from "../../stores/reply.js";
import type { Span } from "../counters.js";
import { KINDS, OUTCOMES } from "./script.js";

/** A user who was past 80%, as this process last saw them. */
export interface Seen {
  born: number;
  lowered: number;
  counters: [name: string, start: number, resetsAt: number, used: number, extra: number][];
}

/** What few steps have. */
export interface Rare {
  seen?: Seen | undefined;
  /** The user's `born` and `resets` when the charge that this corrects was made. */
  era?: unknown;
  /** Undoes the step of this id if it has run, and stops it if it has not. */
  isCancel?: true;
  /** What the user's keys of layout 1 hold, where the script cannot reach them. */
  layout1?: string[];
}

/** One change to one user, or one read. */
export interface Step {
  kind: keyof typeof KINDS;
  /** As it stands in a key. */
  user: string;
  now: number;
  amounts: number[];
  limits: number[];
  rare: Rare | undefined;
}

/** Where a change stands among those to one user whose outcome this process does not know yet. */
export interface Place {
  /** Counts up in this process. */
  id: number;
  /** The id of the one before, or 0. */
  previous: number;
  /** The id of the oldest. */
  floor: number;
}

/** A step on its way. */
export interface Parcel {
  step: Step;
  place: Place;
  isSent: boolean;
  resolve(reply: number[]): void;
  reject(error: unknown): void;
}

export const nameOf = ({ per, name }: Span): string => `${per}:${encodeURIComponent(name)}`;

/** As lists, which the script reads sooner than objects. Steps of one tier share its limits. */
export function encode(parcels: Parcel[]): { steps: unknown[][]; limits: number[][] } {
  const tiers = new Map<number[], number>();
  const steps = parcels.map(({ step: { kind, now, amounts, limits, rare }, place }) => {
    const list: unknown[] = [
      KINDS[kind],
      place.id,
      place.previous,
      place.floor,
      now,
      amounts,
      tiers.getOrInsert(limits, tiers.size + 1),
    ];
    if (rare) list.push(rare);
    return list;
  });
  return { steps, limits: [...tiers.keys()] };
}

/** The server's time, and the answer to each of so many steps under so many ceilings. */
export function decode(reply: unknown, steps: number, ceilings: number): [number, number[][]] {
  const numbers = Array.isArray(reply) ? reply.map(integer) : [];
  const answers: number[][] = [];
  let next = 1;
  while (next < numbers.length) {
    const [length = 0, outcome = 0] = [numbers[next], numbers[next + 1]];
    const others = length - 4 - ceilings;
    if (outcome > OUTCOMES.full ? length !== 1 : others < 0 || others % 5 !== 0) break;
    answers.push(numbers.slice(next + 1, next + 1 + length));
    next += 1 + length;
  }
  if (next === numbers.length && answers.length === steps) return [numbers[0] as number, answers];
  throw unexpected("bad-store", "Redis's reply", reply, "the counters of each call");
}

export const damaged = (key: string): QuotaError =>
  new QuotaError("bad-store", `the key ${key}`, "does not hold a user's counters. Delete it");

const integer = (value: unknown) => storedInteger(value, "a number in Redis's reply");
