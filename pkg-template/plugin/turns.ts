/**
 * One launch's distinct unknown turns. They mostly come in order, and then only the last need be
 * looked at. A `Set` of a million outgrows the cache, and takes three times as long for each.
 */
export class Turns {
  #all: unknown[] | Set<unknown> = [];

  /** Whether it is new. */
  add(turn: unknown): boolean {
    if (Array.isArray(this.#all)) {
      const last = this.#all.at(-1);
      if (turn === last) return false;
      if (last === undefined || isAfter(turn, last)) return this.#all.push(turn) > 0;
      this.#all = new Set(this.#all);
    }
    return this.#all.size < this.#all.add(turn).size;
  }
}

/** `turn-10` is after `turn-9`. */
function isAfter(turn: unknown, last: unknown): boolean {
  if (typeof turn === "number") return typeof last === "number" && turn > last;
  if (typeof turn !== "string" || typeof last !== "string") return false;
  return turn.length === last.length ? turn > last : turn.length > last.length;
}
