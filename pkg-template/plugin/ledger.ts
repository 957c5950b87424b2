import type { Ledger as Handle } from "../generated/plugin/exports.js";
import { QuotaError } from "../input/error.js";
import { given, original, reading } from "../input/given.js";
import type * as types from "../types.js";
import { withChecked } from "./checked.js";
import { type Accounts, withColumns } from "./columns.js";
import type { Core, Engine } from "./core.js";

export interface Ledgers {
  Ledger: new () => types.Ledger;
  /** Wasm's side of `records`, if it is a ledger. */
  handleOf(records: unknown): Handle | undefined;
}

/** What each `Ledger` class is made of, since a plug-in counts only its own ledgers. */
export const makers = new WeakMap<object, [Engine, Ledgers]>();

/** Each new name gets the next number, after 0 for no account. */
class AllAccounts implements Accounts {
  readonly names = [""];
  readonly #numbers = new Map<string, number>();

  numberOf(account: string): number {
    const known = this.#numbers.get(account);
    if (known === undefined) this.#numbers.set(account, this.names.length);
    return known ?? this.names.push(account) - 1;
  }
}

const givenMoment = (moment: unknown, path: string) =>
  reading("bad-time", path, () => given(moment));

/** A `Ledger` class whose records live in `engine`'s instance. */
export function createLedgers(engine: Engine): Ledgers {
  let handleOf!: Ledgers["handleOf"];

  class Ledger implements types.Ledger {
    readonly #core: Core = engine.run((core) => core);
    #handle: Handle | undefined = engine.run((core) => new core.Ledger());
    /** A record's getter may dispose of the ledger, which cannot be freed beneath an append. */
    #appends = 0;

    static {
      handleOf = (records) =>
        typeof records === "object" && records && #handle in records ? records.#open() : undefined;
    }

    get size(): number {
      return engine.run(() => this.#open().size());
    }

    append(records: readonly types.UsageRecord[]): void {
      const handle = this.#open();
      this.#appends++;
      try {
        engine.run((core) =>
          withColumns(core, records, new AllAccounts(), (it) => handle.append(it)),
        );
      } finally {
        this.#appends--;
      }
      this.#open();
    }

    clearFault(): void {
      engine.run(() => this.#open().clearFault());
    }

    prune(before: types.Moment): void {
      engine.run(() => this.#open().prune(givenMoment(before, "before")));
    }

    clear(): void {
      engine.run(() => this.#open().clear());
    }

    keepFrom(input: Pick<types.Input, "settings" | "lineages" | "now">): string {
      // No window depends on a lineage.
      const millis = withChecked(
        engine,
        { ...input, lineages: input?.lineages ?? [] },
        ({ quotas }, { now }) => quotas.keepFrom(givenMoment(now, "now")),
      );
      return new Date(millis).toISOString();
    }

    uncovered(input: types.UncoveredInput): types.Uncovered[] {
      const all = withChecked(engine, input, ({ quotas }, { from, until }) =>
        quotas.uncovered(
          this.#open(),
          givenMoment(from, "from"),
          until === undefined ? until : givenMoment(until, "until"),
        ),
      ) as [string, number | string, boolean][];
      return all
        .map(([name, tokens, atMost]) => ({ account: original(name) || null, tokens, atMost }))
        .sort((a, b) => Number(b.tokens) - Number(a.tokens));
    }

    dispose(): void {
      const handle = this.#handle;
      this.#handle = undefined;
      if (engine.isRunning(this.#core) && this.#appends === 0) engine.run(() => handle?.free());
    }

    [Symbol.dispose](): void {
      this.dispose();
    }

    #open(): Handle {
      if (this.#handle && engine.isRunning(this.#core)) return this.#handle;
      const fate = this.#handle ? "lost when the module was restarted" : "disposed";
      throw new QuotaError("bad-records", "records", `is a ledger that was ${fate}`);
    }
  }

  makers.set(Ledger, [engine, { Ledger, handleOf }]);
  return { Ledger, handleOf };
}
