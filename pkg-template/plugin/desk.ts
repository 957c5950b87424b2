import { exact, reading } from "../input/given.js";
import type { Book, Inquiry, Staging } from "../generated/plugin/exports.js";
import { AllAccounts, ListedAccounts } from "./accounts.js";
import { Chunk } from "./columns.js";
import type { Core } from "./core.js";
import { givenLineages, givenQuota } from "./document.js";
import { isSameSnapshot, type Snapshot } from "./snapshot.js";

const spareDesks = new WeakMap<Core, Desk[]>();

/** Lends a desk for one call. A getter that calls back in gets another, and disturbs nothing. */
export function withDesk<T>(core: Core, work: (desk: Desk) => T): T {
  let spare = spareDesks.get(core);
  if (!spare) {
    spare = [];
    spareDesks.set(core, spare);
  }
  const desk = spare.pop() ?? new Desk(core);
  try {
    return work(desk);
  } finally {
    spare.push(desk);
  }
}

/** The buffers and wasm objects that a call works with. They are kept for the next call. */
export class Desk {
  readonly inquiry: Inquiry;
  readonly #core: Core;
  readonly #staging: Staging;
  readonly #chunk = new Chunk();
  #loaded: Snapshot | undefined;
  #accounts = new ListedAccounts([]);

  constructor(core: Core) {
    this.#core = core;
    this.inquiry = new core.Inquiry();
    this.#staging = new core.Staging();
  }

  /** Has Rust check the quotas, unless they are the ones that it checked last. */
  load(snapshot: Snapshot): void {
    if (this.#loaded && isSameSnapshot(snapshot, this.#loaded)) return;
    const { quotas, lineages } = snapshot;
    this.#loaded = undefined;
    this.inquiry.load(
      reading("bad-leaf", "settings", () => quotas.map(givenQuota)),
      lineages && reading("bad-lineages", "lineages", () => givenLineages(lineages)),
    );
    const accounts = quotas.filter(({ scope }) => scope === "account");
    this.#accounts = new ListedAccounts(accounts.map(({ id }) => id));
    this.#loaded = snapshot;
  }

  /** Counts an array. */
  tally(records: unknown): void {
    this.inquiry.startTally();
    this.#chunk.feed(this.#core, records, this.#accounts, (rows, spilled, text) =>
      this.inquiry.tallyChunk(rows, spilled, text, this.#chunk),
    );
    this.inquiry.finishTally();
  }

  /** Checks all of `records`, and only then asks for the book to put them in. */
  append(records: unknown, book: () => Book): void {
    const accounts = new AllAccounts();
    try {
      this.#chunk.feed(this.#core, records, accounts, (rows, spilled, text) => {
        for (const account of accounts.added.splice(0)) this.#staging.nameAccount(exact(account));
        this.#staging.stageChunk(rows, spilled, text, this.#chunk);
      });
      book().append(this.#staging);
    } finally {
      this.#staging.discard();
    }
  }
}
