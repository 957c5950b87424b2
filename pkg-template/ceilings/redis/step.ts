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

/** A step on its way. */
export interface Parcel {
  step: Step;
  /** Counts up in this process. */
  id: number;
  /** The id of the user's oldest step whose outcome this process does not know yet. */
  floor: number;
  isSent: boolean;
  resolve(reply: number[]): void;
  reject(error: unknown): void;
}

export const nameOf = ({ per, name }: Span): string => `${per}:${encodeURIComponent(name)}`;

/** A list, which the script reads sooner than an object. */
export function encode({ step, id, floor }: Parcel): unknown[] {
  const { kind, now, amounts, limits, rare } = step;
  const list: unknown[] = [KINDS[kind], id, floor, now, amounts, limits];
  if (rare) list.push(rare);
  return list;
}

/** The script's answer to one step under a policy of this many ceilings. */
export function decode(reply: unknown, ceilings: number): number[] {
  const numbers = Array.isArray(reply) ? reply.map(integer) : [];
  const [outcome = -1, others] = [numbers[0], numbers.length - 4 - ceilings];
  const isWhole = outcome > OUTCOMES.full ? numbers.length === 1 : others >= 0 && others % 5 === 0;
  if (isWhole) return numbers;
  throw unexpected("bad-store", "Redis's reply", reply, "a user's counters");
}

export const damaged = (key: string): QuotaError =>
  new QuotaError("bad-store", `the key ${key}`, "does not hold a user's counters. Delete it");

const integer = (value: unknown) => storedInteger(value, "a number in Redis's reply");
