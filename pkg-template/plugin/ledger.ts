import { QuotaError } from "../input/error.js";
import { given, reading } from "../input/given.js";
import type { Book } from "../generated/plugin/exports.js";
import type * as types from "../types.js";
import type { Core, Engine } from "./core.js";
import { withDesk } from "./desk.js";

export interface Ledgers {
  Ledger: new () => types.Ledger;
  /** The book behind `records` if it is a ledger. Throws if that ledger might count low. */
  bookOf(records: unknown): Book | undefined;
}

/** A `Ledger` class whose records live in `engine`'s instance. */
export function createLedgers(engine: Engine): Ledgers {
  let bookOf!: Ledgers["bookOf"];

  class Ledger implements types.Ledger {
    readonly #core: Core = engine.run((core) => core);
    #book: Book | undefined = engine.run((core) => new core.Book());
    #fault: unknown;

    static {
      bookOf = (records) => {
        if (typeof records !== "object" || records === null || !(#book in records)) return;
        const book = records.#open();
        if (records.#fault) throw records.#fault;
        return book;
      };
    }

    get size(): number {
      return engine.run(() => this.#open().size());
    }

    append(records: readonly types.UsageRecord[]): void {
      this.#open();
      try {
        engine.run((core) => withDesk(core, (desk) => desk.append(records, () => this.#open())));
      } catch (error) {
        this.#fault ??= error;
        throw error;
      }
    }

    clearFault(): void {
      this.#fault = undefined;
    }

    prune(before: types.Moment): void {
      const instant = reading("bad-time", "before", () => given(before));
      engine.run(() => this.#open().prune(instant));
    }

    dispose(): void {
      const book = this.#book;
      this.#book = undefined;
      if (engine.isRunning(this.#core)) engine.run(() => book?.free());
    }

    [Symbol.dispose](): void {
      this.dispose();
    }

    #open(): Book {
      if (this.#book && engine.isRunning(this.#core)) return this.#book;
      const fate = this.#book ? "lost when the module was restarted" : "disposed";
      throw new QuotaError("bad-records", "records", `is a ledger that was ${fate}`);
    }
  }

  return { Ledger, bookOf };
}
