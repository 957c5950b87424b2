// Copies records into flat arrays, judging nothing. `src/columns.rs` has the layout and the checks.

import type { Core } from "../core/engine.js";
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
} from "../core/given.js";
import { Encoder } from "../core/utf8.js";

const ROWS = 512;
const STRIDE = 5;
/** A chunk also ends when its text is this long. Its buffer has room for one more valid record. */
const TEXT_LENGTH = 32_768;
const TEXT_BYTES = TEXT_LENGTH + 4096;

const KNOWN = 0;
const UNKNOWN = 1;
const NOT_AN_OBJECT = 2;
const BAD_KNOWN = 3;

const ABSENT = -1;
const NUMERIC = -2;
const WRONG_TYPE = -3;

/** The number that stands for an account: negative if it is of no interest. */
export type AccountNumber = (account: string) => number;

export type ChunkSink = (shapes: Int32Array, numbers: Float64Array, text: Uint8Array) => void;

const encoder = new Encoder();

/** The chunk being read. Rust calls `start`, `found`, `turn` and `isNewTurn`. */
export class Chunk {
  start = 0;
  readonly #shapes = new Int32Array(ROWS * STRIDE);
  readonly #numbers = new Float64Array(ROWS * STRIDE);
  readonly #bytes = new Uint8Array(TEXT_BYTES);
  readonly #turns: unknown[] = Array(ROWS).fill(null);
  readonly #launches: unknown[] = Array(ROWS).fill(null);
  #text = "";
  #records: unknown[] = [];
  /** The distinct unknown turns of each cell. Here, unlike in wasm, their memory is given back. */
  #seen: Set<string>[] = [];

  /** Passes all of `records` to `sink`, a chunk at a time. */
  feed(core: Core, records: unknown, accountNumber: AccountNumber, sink: ChunkSink): void {
    const length = reading("bad-records", "records", () => lengthOf(records));
    core.checkLength(core.List.Records, length);
    this.#records = records as unknown[];
    try {
      for (this.start = 0; this.start < length; ) {
        const rows = this.#fill(Math.min(ROWS, length - this.start), accountNumber);
        const { written } = encoder.encodeInto(this.#text, this.#bytes);
        sink(
          this.#shapes.subarray(0, rows * STRIDE),
          this.#numbers.subarray(0, rows * STRIDE),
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
    this.#seen[cell] ??= new Set();
    const seen = this.#seen[cell];
    return seen.size < seen.add(this.turn(row)).size;
  }

  /** Returns how many rows it wrote. Each field is read once, so a getter cannot show two faces. */
  #fill(most: number, accountNumber: AccountNumber): number {
    const shapes = this.#shapes;
    const numbers = this.#numbers;
    const records = this.#records;
    const start = this.start;
    // Growing one string and encoding it once beats any way of copying characters.
    let text = "";
    let row = 0;
    try {
      for (; row < most && text.length < TEXT_LENGTH; row++) {
        const slot = row * STRIDE;
        const record = records[start + row];
        if (!isObject(record)) {
          shapes[slot] = NOT_AN_OBJECT;
          continue;
        }
        const { known, at, account, modelKeyId } = record;

        if (typeof at === "string") {
          shapes[slot + 1] = at.length;
          text += at;
        } else {
          shapes[slot + 1] = NUMERIC;
          numbers[slot] = timeOfDate(at) ?? Number.NaN;
        }

        if (typeof account === "string") {
          shapes[slot + 2] = account.length;
          shapes[slot + 4] = accountNumber(account);
        } else {
          shapes[slot + 2] = nonText(account);
        }

        if (typeof modelKeyId === "string") {
          shapes[slot + 3] = modelKeyId.length;
          text += modelKeyId;
        } else {
          shapes[slot + 3] = nonText(modelKeyId);
        }

        if (known === undefined || known === true) {
          shapes[slot] = KNOWN;
          numbers[slot + 1] = amount(record.input);
          numbers[slot + 2] = amount(record.output);
          numbers[slot + 3] = amount(record.cacheWrite);
          numbers[slot + 4] = amount(record.cacheRead);
        } else {
          shapes[slot] = known === false ? UNKNOWN : BAD_KNOWN;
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
    this.#numbers[slot + 1] = typeof turn === "string" ? turn.length : NUMERIC;
    this.#numbers[slot + 2] = typeof launch === "string" ? launch.length : nonText(launch);
    this.#numbers[slot + 3] = amount(turn);
    this.#turns[row] = turn;
    this.#launches[row] = launch;
  }
}

function lengthOf(records: unknown): number {
  if (Array.isArray(records)) return records.length >>> 0;
  throw unexpected("bad-records", "records", records, "an array of records");
}

function amount(value: unknown): number {
  return typeof value === "number" ? value : Number.NaN;
}

function nonText(value: unknown): number {
  return value === undefined || value === null ? ABSENT : WRONG_TYPE;
}
