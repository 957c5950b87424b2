import { QuotaError } from "../input/error.js";
import { GRACE_MS, type Span, SURELY_OVER } from "./counters.js";

/** A past window with more users than this gives its memory back at once, without its grace. */
const FEW_USERS = 10_000;
/** How far the wall clock may run ahead of the steady one and still be believed. */
const DRIFT_MS = 60_000;

/** One window. A column for each ceiling and a row for each user is half an array for each user. */
export class Table {
  readonly per: string;
  readonly start: number;
  readonly resetsAt: number;
  /** By user, then by ceiling. */
  readonly grants = new Map<string, Map<string, number>>();
  /** How often each user has been reset. */
  readonly resets = new Map<string, number>();
  readonly rows = new Map<string, number>();
  readonly #columns = new Map<string, number[]>();
  /** Added to `performance.now()`, gives the time by a clock that cannot leap. */
  readonly #steadyOffset: number;
  #isReleased = false;

  constructor({ per, start, resetsAt }: Span, now: number) {
    this.per = per;
    this.start = start;
    this.resetsAt = resetsAt;
    this.#steadyOffset = now - performance.now();
  }

  holds(now: number): boolean {
    return now >= this.start && now < this.resetsAt;
  }

  column(name: string): number[] {
    return this.#columns.getOrInsertComputed(name, () => Array.from(this.rows, () => 0));
  }

  find(user: string): number | undefined {
    if (!this.#isReleased) return this.rows.get(user);
    throw new QuotaError("bad-store", "now()", "is in a past window whose counts were dropped");
  }

  insert(user: string): number {
    const row = this.rows.size;
    this.rows.set(user, row);
    for (const column of this.#columns.values()) column.push(0);
    return row;
  }

  reset(user: string): void {
    const row = this.find(user);
    if (row === undefined) return;
    for (const column of this.#columns.values()) column[row] = 0;
    this.grants.delete(user);
    this.resets.set(user, (this.resets.get(user) ?? 0) + 1);
  }

  /** Frees what has lapsed, and says whether the whole table has. `later` were opened after it. */
  expire(now: number, later: Table[]): boolean {
    const sinceReset =
      Math.min(now, performance.now() + this.#steadyOffset + DRIFT_MS) - this.resetsAt;
    const follows = ({ per, start, rows }: Table) =>
      per === this.per && start >= this.resetsAt && rows.size > 0;
    const isOver =
      sinceReset >= GRACE_MS ||
      (now - this.resetsAt >= SURELY_OVER.afterMs &&
        later.filter(follows).length >= SURELY_OVER.laterWindows(this.per));
    if (isOver || (sinceReset >= 0 && this.rows.size > FEW_USERS)) this.#release();
    return isOver;
  }

  /** Empties everything in place, since an unsettled charge may still refer to it. */
  #release(): void {
    this.#isReleased = true;
    for (const map of [this.rows, this.grants, this.resets]) map.clear();
    for (const column of this.#columns.values()) column.length = 0;
  }
}
