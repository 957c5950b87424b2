// One trip to the log, on behalf of everyone who was waiting for it.

import { type Replica, releasesOf } from "./replica.js";
import type { Cursor, Draft, Log, Page, Reader } from "./types.js";

/** With a `line`, the hold fits and is in the mirror. */
export interface Verdict {
  line?: string | undefined;
}

/** It must not throw. */
export type Decide<V extends Verdict> = (id: string, needsRooms: boolean) => V;

export interface Waiter {
  deadline: number;
  /** One of these two. */
  question: (() => unknown) | undefined;
  decide: Decide<Verdict> | undefined;
  verdict: Verdict | undefined;
  resolve(answer: never): void;
  reject(error: unknown): void;
}

export class Step implements Reader {
  readonly waiters: Waiter[];
  readonly #replica: Replica;
  /** The holds that fit. They are in the mirror, and not yet known to be in the log. */
  #holds = "";
  /** Whether the mirror has changed since the verdicts were reached. */
  #isStale = true;

  constructor(replica: Replica, waiters: Waiter[]) {
    this.#replica = replica;
    this.waiters = waiters;
  }

  get cursor(): Cursor {
    return this.#replica.cursor;
  }

  start(log: Log, timeoutMs: number): void | Promise<void> {
    this.#replica.mend();
    const isWriting = this.#replica.hasUnstored || this.waiters.some(({ decide }) => decide);
    // Catching up needs no lock and no verdicts.
    return isWriting && this.#replica.outcome !== "behind"
      ? log.write(this, timeoutMs)
      : log.read(this, timeoutMs);
  }

  take(page: Page): void {
    this.#replica.take(page);
    this.#isStale ||= page.text !== "";
  }

  draft(needsRooms: boolean): Draft | undefined {
    this.withdraw();
    for (const waiter of this.waiters) {
      waiter.verdict = waiter.decide?.(this.#replica.nextId(), needsRooms);
      this.#holds += waiter.verdict?.line ?? "";
    }
    this.#isStale = false;
    const rooms = needsRooms && this.#holds ? this.#replica.mirror.takeRooms() : "";
    return this.#replica.draft(this.#holds, rooms);
  }

  /** Answers all that it can. The rest need another step. */
  finish(): Waiter[] {
    const isHeld = this.#holds !== "" && this.#replica.hasStoredHolds;
    if (isHeld) this.#holds = "";
    if (this.withdraw()) this.#isStale = true;
    return this.waiters.filter((waiter) => {
      if (!waiter.verdict?.line) return !(this.#replica.isInStep && this.#answer(waiter));
      if (isHeld) waiter.resolve(waiter.verdict as never);
      waiter.verdict = undefined;
      return !isHeld;
    });
  }

  /** Leaves the mirror with all that was added and no drafted hold, and gives those holds' lines. */
  withdraw(): string {
    const holds = this.#holds;
    this.#holds = "";
    this.#replica.abandonDraft();
    this.#replica.count(holds && releasesOf(holds));
    return holds;
  }

  /** Answers a question, or a hold that was refused. False if that hold fits after all. */
  #answer({ question, decide, verdict, resolve, reject }: Waiter): boolean {
    if (decide) {
      const last = verdict && !this.#isStale ? verdict : decide(this.#replica.nextId(), false);
      if (last.line) this.#replica.count(releasesOf(last.line));
      else resolve(last as never);
      return !last.line;
    }
    try {
      resolve(question?.() as never);
    } catch (thrown) {
      reject(thrown);
    }
    return true;
  }
}
