// Copies records into flat arrays, judging nothing. `src/columns.rs` has the layout and the checks.

import {
  type Fields,
  type Given,
  given,
  isObject,
  reading,
  reason,
  timeOfDate,
  unexpected,
  unreadable,
} from "../input/given.js";
import { Encoder } from "../wasm/utf8.js";
import type { Accounts } from "./accounts.js";
import type { Core } from "./core.js";

const ROWS = 1024;
const STRIDE = 9;
/** A `Date` and four amounts. */
const MOST_SPILLED = 5;
/** About as many records as a core's own cache holds. */
const CACHED_RECORDS = 4096;
/** A chunk also ends when its text is this long. Its buffer has room for one more valid record. */
const TEXT_LENGTH = 65_536;
const TEXT_BYTES = TEXT_LENGTH + 4096;

const KNOWN = 0;
const UNKNOWN = 1;
const NOT_AN_OBJECT = 2;
const BAD_KNOWN = 3;

const ABSENT = -1;
const SPILLED = -2;
const WRONG_TYPE = -3;

export type ChunkSink = (rows: Int32Array, spilled: Float64Array, text: Uint8Array) => void;

const encoder = new Encoder();

/** The chunk being read. Rust calls `start`, `found`, `turn` and `isNewTurn`. */
export class Chunk {
  start = 0;
  readonly #cells = new Int32Array(ROWS * STRIDE);
  readonly #spilled = new Float64Array(ROWS * MOST_SPILLED);
  readonly #bytes = new Uint8Array(TEXT_BYTES);
  readonly #turns: unknown[] = Array(ROWS).fill(null);
  readonly #launches: unknown[] = Array(ROWS).fill(null);
  #text = "";
  #spills = 0;
  #records: unknown[] = [];
  /** Each cell's unknown turns, by launch. Here, unlike in wasm, their memory is given back. */
  #seen: Map<unknown, Set<unknown>>[] = [];

  /** Passes all of `records` to `sink`, a chunk at a time. */
  feed(core: Core, records: unknown, accounts: Accounts, sink: ChunkSink): void {
    const length = reading("bad-records", "records", () => lengthOf(records));
    core.checkLength(core.List.Records, length);
    this.#records = records as unknown[];
    try {
      for (this.start = 0; this.start < length; ) {
        const end = Math.min(this.start + ROWS, length);
        if (length > CACHED_RECORDS) this.#cells[0] = prefetch(this.#records, this.start, end);
        const rows = this.#fill(end - this.start, accounts);
        const { written } = encoder.encodeInto(this.#text, this.#bytes);
        sink(
          this.#cells.subarray(0, rows * STRIDE),
          this.#spilled.subarray(0, this.#spills),
          this.#bytes.subarray(0, written),
        );
        this.start += rows;
      }
    } finally {
      this.#records = [];
      this.#seen = [];
      this.#text = "";
    }
  }

  found(row: number, field: string | undefined): Given {
    try {
      const record = this.#records[this.start + row];
      return given(field === undefined ? record : (record as Fields)[field]);
    } catch (thrown) {
      return { other: `unreadable (${reason(thrown)})` };
    }
  }

  turn(row: number): string {
    return JSON.stringify([this.#launches[row], this.#turns[row]]);
  }

  isNewTurn(cell: number, row: number): boolean {
    this.#seen[cell] ??= new Map();
    const launches = this.#seen[cell];
    const launch = this.#launches[row];
    let turns = launches.get(launch);
    if (!turns) {
      turns = new Set();
      launches.set(launch, turns);
    }
    return turns.size < turns.add(this.#turns[row]).size;
  }

  /** Returns how many rows it wrote. */
  #fill(most: number, accounts: Accounts): number {
    const cells = this.#cells;
    const records = this.#records;
    const start = this.start;
    // Growing one string and encoding it once beats any way of copying characters.
    let text = "";
    let row = 0;
    this.#spills = 0;
    try {
      for (; row < most && text.length < TEXT_LENGTH; row++) {
        const slot = row * STRIDE;
        const record = records[start + row];
        if (!isObject(record)) {
          cells[slot] = NOT_AN_OBJECT;
          continue;
        }
        const { known, at, account, modelKeyId } = record;

        if (typeof at === "string") {
          cells[slot + 1] = at.length;
          text += at;
        } else {
          cells[slot + 1] = this.#spill(timeOfDate(at));
        }

        if (typeof account === "string") {
          cells[slot + 2] = account.length;
          cells[slot + 4] = accounts.numberOf(account);
        } else {
          cells[slot + 2] = nonText(account);
        }

        if (typeof modelKeyId === "string") {
          cells[slot + 3] = modelKeyId.length;
          text += modelKeyId;
        } else {
          cells[slot + 3] = nonText(modelKeyId);
        }

        if (known === undefined || known === true) {
          cells[slot] = KNOWN;
          cells[slot + 5] = this.#amount(record.input);
          cells[slot + 6] = this.#amount(record.output);
          cells[slot + 7] = this.#amount(record.cacheWrite);
          cells[slot + 8] = this.#amount(record.cacheRead);
        } else {
          cells[slot] = known === false ? UNKNOWN : BAD_KNOWN;
          this.#fillTurn(row, record);
        }
      }
    } catch (thrown) {
      throw unreadable("bad-record", `records[${start + row}]`, thrown);
    }
    this.#text = text;
    return row;
  }

  #fillTurn(row: number, { turn, launch }: Fields): void {
    const slot = row * STRIDE;
    this.#cells[slot + 5] = typeof turn === "string" ? turn.length : this.#spill(turn);
    this.#cells[slot + 6] = typeof launch === "string" ? launch.length : nonText(launch);
    this.#turns[row] = turn;
    this.#launches[row] = launch ?? null;
  }

  #amount(value: unknown): number {
    return typeof value === "number" && (value & 0x7fff_ffff) === value
      ? value
      : this.#spill(value);
  }

  #spill(value: unknown): number {
    if (typeof value !== "number") return WRONG_TYPE;
    this.#spilled[this.#spills++] = value;
    return SPILLED;
  }
}

/**
 * Pulls records and their strings into the cache. In a loop this short the processor waits for many
 * at once, where the copying loop would wait for each in turn. The sum only keeps the loop alive.
 */
function prefetch(records: unknown[], start: number, end: number): number {
  let sum = 0;
  try {
    for (let index = start; index < end; index++) {
      const { at, account, modelKeyId } = records[index] as Fields;
      if (typeof at === "string") sum++;
      if (typeof account === "string") sum++;
      if (typeof modelKeyId === "string") sum++;
    }
  } catch {
    // The copying loop meets the same record, and reports it in its turn.
  }
  return sum;
}

function lengthOf(records: unknown): number {
  if (Array.isArray(records)) return records.length >>> 0;
  throw unexpected("bad-records", "records", records, "an array of records");
}

function nonText(value: unknown): number {
  return value === undefined || value === null ? ABSENT : WRONG_TYPE;
}
