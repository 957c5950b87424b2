// Copies records into flat arrays, judging nothing. `src/js/plugin/columns.rs` has the layout.

import {
  exact,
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
import { asQuotaError } from "../wasm/engine.js";
import { Encoder } from "../wasm/utf8.js";
import type { Core } from "./core.js";
import { givenOwner, type OwnerField, standIn } from "./stand-ins.js";
import { Turns } from "./turns.js";

const ROWS = 1024;
const STRIDE = 10;
/** A chunk also ends when its text is this long. No more crosses than one valid record adds. */
const TEXT_LENGTH = 65_536;
const MOST_TEXT = TEXT_LENGTH + 4096;

const MISSING = -1;
const NULL = -2;
const FALSE = -3;
const TRUE = -4;
const OTHER = -5;
const NOT_AN_OBJECT = -6;
const FIRST_SPILLED = -7;

/** Gives the numbers that stand for accounts. Names stay in JavaScript, which compares them exactly. */
export interface Accounts {
  numberOf(account: string): number;
  /** By number, for a ledger. */
  readonly names?: string[];
}

const encoder = new Encoder();
const spare: Columns[] = [];

/** Lends columns for one call. A getter that calls back in gets others, and disturbs nothing. */
export function withColumns(
  core: Core,
  records: unknown,
  accounts: Accounts,
  work: (it: Columns) => void,
) {
  const columns = spare.pop() ?? new Columns();
  try {
    work(columns.over(core, records, accounts));
  } finally {
    spare.push(columns.over(undefined, undefined, NO_ACCOUNTS));
  }
}

const NO_ACCOUNTS: Accounts = { numberOf: () => -1 };

/** The array being read. Rust calls all but `over`. */
export class Columns {
  spills = 0;
  readonly #cells = new Int32Array(ROWS * STRIDE);
  readonly #spilled = new Float64Array(ROWS * STRIDE);
  readonly #turns: unknown[] = Array(ROWS).fill(null);
  readonly #launches: unknown[] = Array(ROWS).fill(null);
  #text = "";
  #core: Core | undefined;
  #records: unknown;
  #accounts = NO_ACCOUNTS;
  #start = 0;
  #length = 0;
  /** Each cell's unknown turns, by launch. Here, unlike in wasm, their memory is given back. */
  #seen: Map<unknown, Turns>[] = [];

  over(core: Core | undefined, records: unknown, accounts: Accounts): this {
    this.#core = core;
    this.#records = records;
    this.#accounts = accounts;
    this.#text = "";
    if (this.#seen.length > 0) this.#seen = [];
    return this;
  }

  length(): number {
    this.#length = reading("bad-records", "records", () => {
      if (Array.isArray(this.#records)) return this.#records.length >>> 0;
      throw unexpected("bad-records", "records", this.#records, "an array of records");
    });
    return this.#length;
  }

  fill(start: number, withCosts: boolean): number {
    const cells = this.#cells;
    const records = this.#records as unknown[];
    const accounts = this.#accounts;
    const most = Math.min(ROWS, this.#length - start);
    // Growing one string and encoding it once beats any way of copying characters.
    let text = "";
    let row = 0;
    this.#start = start;
    this.spills = 0;
    try {
      for (; row < most && text.length < TEXT_LENGTH; row++) {
        const slot = row * STRIDE;
        const record = records[start + row];
        if (!isObject(record)) {
          cells[slot] = NOT_AN_OBJECT;
          continue;
        }
        const { known, at, account, modelKeyId } = record;
        cells[slot] = kindOf(known);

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
          cells[slot + 2] = this.#ownerKind(record, "account", account);
          cells[slot + 4] = -1;
        }

        if (typeof modelKeyId === "string") {
          cells[slot + 3] = modelKeyId.length;
          text += modelKeyId;
        } else {
          cells[slot + 3] = this.#ownerKind(record, "modelKeyId", modelKeyId);
        }

        if (known === false) {
          this.#fillTurn(row, record);
        } else {
          cells[slot + 5] = this.#amount(record.input);
          cells[slot + 6] = this.#amount(record.output);
          cells[slot + 7] = this.#amount(record.cacheWrite);
          cells[slot + 8] = this.#amount(record.cacheRead);
          cells[slot + 9] = withCosts ? this.#spill(record.cost) : MISSING;
        }
      }
    } catch (thrown) {
      throw unreadable("bad-record", `records[${start + row}]`, thrown);
    }
    this.#text = text;
    return row;
  }

  get textLength(): number {
    return Math.min(this.#text.length, MOST_TEXT);
  }

  copy(cells: Int32Array, spilled: Float64Array, text: Uint8Array): void {
    cells.set(this.#cells.subarray(0, cells.length));
    if (spilled.length > 0) spilled.set(this.#spilled.subarray(0, spilled.length));
    // Text that does not fit is bad, and must not be made good by what the last chunk left.
    text.fill(0, encoder.encodeInto(this.#text, text).written);
  }

  found(row: number, field: string | undefined): Given {
    try {
      const record = (this.#records as Fields[])[this.#start + row] as Fields;
      if (field === "account" || field === "modelKeyId")
        return givenOwner(this.#core as Core, record, field);
      return given(field === undefined ? record : record[field]);
    } catch (thrown) {
      return { other: `unreadable (${reason(thrown)})` };
    }
  }

  account(number: number): string {
    return exact(this.#accounts.names?.[number] ?? "");
  }

  error = asQuotaError;

  turn(row: number): string {
    return JSON.stringify([this.#launches[row], this.#turns[row]]);
  }

  isNewTurn(cell: number, row: number): boolean {
    this.#seen[cell] ??= new Map();
    const [launches, launch] = [this.#seen[cell], this.#launches[row]];
    const known = launches.get(launch);
    const turns = known ?? new Turns();
    if (!known) launches.set(launch, turns);
    return turns.add(this.#turns[row]);
  }

  #fillTurn(row: number, { turn, launch }: Fields): void {
    const slot = row * STRIDE;
    this.#cells[slot + 5] = typeof turn === "string" ? turn.length : this.#spill(turn);
    this.#cells[slot + 6] = typeof launch === "string" ? launch.length : kindOf(launch);
    this.#turns[row] = turn;
    this.#launches[row] = launch ?? null;
  }

  #ownerKind(record: Fields, field: OwnerField, value: unknown): number {
    return value === undefined && standIn(this.#core as Core, record, field)
      ? OTHER
      : kindOf(value);
  }

  #amount(value: unknown): number {
    return typeof value === "number" && (value & 0x7fff_ffff) === value
      ? value
      : this.#spill(value);
  }

  #spill(value: unknown): number {
    if (typeof value !== "number") return OTHER;
    this.#spilled[this.spills] = value;
    return FIRST_SPILLED - this.spills++;
  }
}

function kindOf(value: unknown): number {
  if (value === undefined) return MISSING;
  if (typeof value === "boolean") return value ? TRUE : FALSE;
  return value === null ? NULL : OTHER;
}
