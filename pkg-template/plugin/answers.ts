// Joins what `src/js/plugin/answers.rs` says with what the settings say as written.

import type { Written } from "../document/levels.js";
import type { Day, Entry, History, Leaf, State } from "../types.js";

const STATES: State[] = ["fine", "warning", "spent"];

/** Rust calls its methods. */
export class Answers {
  readonly entries: Entry[] = [];
  readonly histories: History[] = [];
  readonly isDetailed: boolean;
  /** The last that `refusal` was given. */
  message = "";
  readonly #written: Written[];
  #counted!: Day;

  constructor(written: Written[], isDetailed: boolean) {
    this.#written = written;
    this.isDetailed = isDetailed;
  }

  counted(count: number | string, unknownTurns: number, start: number, end: number): void {
    this.#counted = { dayStart: isoString(start), resetsAt: isoString(end), count, unknownTurns };
  }

  entry(quota: number, remaining: number, state: number, orphan: boolean, advisory?: string): void {
    const { scope, id, leaf } = this.#written[quota] as Written;
    const { limit, since, reset, timeZone } = leaf as Leaf;
    const { count, unknownTurns, dayStart, resetsAt } = this.#counted;
    this.entries.push({
      scope,
      id,
      limit,
      since,
      reset,
      timeZone,
      count,
      unknownTurns,
      remaining,
      state: STATES[state] as State,
      spent: STATES[state] === "spent",
      orphan,
      dayStart,
      resetsAt,
      advisory: advisory ?? null,
    });
  }

  refusal(message: string): void {
    this.message = message;
    if (this.isDetailed) (this.entries.at(-1) as Entry).refusal = message;
  }

  day(quota: number, spent: boolean): void {
    const { scope, id } = this.#written[quota] as Written;
    this.histories[quota] ??= { scope, id, days: [] };
    this.histories[quota].days.push(this.isDetailed ? { ...this.#counted, spent } : this.#counted);
  }
}

/** The same few resets come up all day, and `toISOString` costs more than a ledger's count. */
const isoStrings = new Map<number, string>();

function isoString(millis: number): string {
  let text = isoStrings.get(millis);
  if (text === undefined) {
    if (isoStrings.size >= 4096) isoStrings.clear();
    text = new Date(millis).toISOString();
    isoStrings.set(millis, text);
  }
  return text;
}
