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
  #start = 0;

  constructor(written: Written[], isDetailed: boolean) {
    this.#written = written;
    this.isDetailed = isDetailed;
  }

  counted(
    number: number,
    digits: string | undefined,
    unknownTurns: number,
    start: number,
    end: number,
  ): void {
    const count = digits ?? number;
    this.#counted = { dayStart: isoString(start), resetsAt: isoString(end), count, unknownTurns };
    this.#start = start;
  }

  entry(
    quota: number,
    dayStart: number,
    extra: number,
    remaining: number,
    state: number,
    passed: number | undefined,
    orphan: boolean,
    advisory: string | undefined,
  ): void {
    const { scope, id, leaf } = this.#written[quota] as Written;
    const { limit, since, reset, timeZone } = leaf as Leaf;
    const { count, unknownTurns, dayStart: windowStart, resetsAt } = this.#counted;
    const entry: Entry = {
      scope,
      id,
      limit,
      since,
      reset,
      timeZone,
      per: "day",
      unit: "tokens",
      count,
      unknownTurns,
      extra,
      remaining,
      state: STATES[state] as State,
      passed: passed ?? null,
      spent: STATES[state] === "spent",
      orphan,
      dayStart: dayStart === this.#start ? windowStart : isoString(dayStart),
      windowStart,
      resetsAt,
      advisory: advisory ?? null,
    };
    // Only a budget may lack a `since`, and every field that it has is the core's.
    if (since === undefined) delete entry.since;
    this.entries.push(scope === "budget" ? Object.assign(entry, leaf) : entry);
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
  // A reset is a whole second, which is a small integer and so a quick key.
  const second = millis / 1000;
  let text = isoStrings.get(second);
  if (text === undefined) {
    if (isoStrings.size >= 4096) isoStrings.clear();
    text = new Date(millis).toISOString();
    isoStrings.set(second, text);
  }
  return text;
}
