// The steps whose outcome this process does not know yet. Each one ends as its caller was told.

import { QuotaError } from "../../input/error.js";
import { GRACE_MS } from "../counters.js";
import type { Parcel, Place, Step } from "./step.js";

interface Link {
  send(parcel: Parcel, timeoutMs: number): void;
}

interface Entry extends Place {
  /** Set while it waits to be sent again. */
  retry: (() => void) | undefined;
}

const NO_CHANGE: Entry = { id: 0, previous: 0, floor: 0, retry: undefined };

/** With this many to be sent again, the store is failing, and calls are refused without a try. */
const MOST_OWED = 5000;
const RETRY_MS = 500;
/** The script's marks last twice as long. */
const GIVE_UP_MS = GRACE_MS / 2;

export class Journal {
  /** By user, the oldest first. */
  readonly #open = new Map<string, Entry[]>();
  #owed = 0;
  #lastId = 0;

  /** If this rejects, the step is cancelled as soon as the store can be reached. */
  attempt(link: Link, step: Step, timeoutMs: number): Promise<number[]> {
    if (this.#owed >= MOST_OWED)
      throw new QuotaError("bad-store", "Redis", "has stopped answering");
    const entry = this.#begin(step);
    return new Promise((resolve, reject) => {
      let isSettled = false;
      const parcel = {
        step,
        place: entry,
        isSent: false,
        resolve: (reply: number[]) => {
          if (isSettled) return;
          isSettled = true;
          this.#end(step, entry);
          resolve(reply);
        },
        reject: (error: unknown) => {
          if (isSettled) return;
          isSettled = true;
          if (!parcel.isSent || step.kind === "read") this.#end(step, entry);
          else this.#insist(link, { ...step, rare: { isCancel: true } }, entry).catch(() => {});
          reject(error);
        },
      };
      link.send(parcel, timeoutMs);
    });
  }

  /** Sends the step until the store answers. */
  insist(link: Link, step: Step): Promise<number[]> {
    return this.#insist(link, step, this.#begin(step));
  }

  async #insist(link: Link, step: Step, entry: Entry): Promise<number[]> {
    const end = performance.now() + GIVE_UP_MS;
    const { promise, resolve, reject } = Promise.withResolvers<number[]>();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const send = () => {
      clearTimeout(timer);
      entry.retry = undefined;
      link.send(
        { step, place: entry, isSent: false, resolve, reject: later },
        Number.POSITIVE_INFINITY,
      );
    };
    const later = (error: unknown) => {
      if (performance.now() > end) return reject(error);
      entry.retry = send;
      timer = setTimeout(send, RETRY_MS);
      timer.unref?.();
    };
    this.#owed++;
    send();
    try {
      return await promise;
    } finally {
      clearTimeout(timer);
      this.#owed--;
      this.#end(step, entry);
    }
  }

  #begin({ user, kind }: Step): Entry {
    // What the user is owed goes first, or it could refuse this call.
    if (this.#owed > 0) for (const earlier of this.#open.get(user) ?? []) earlier.retry?.();
    if (kind === "read") return NO_CHANGE;
    const open = this.#open.getOrInsert(user, []);
    const id = ++this.#lastId;
    const entry = {
      id,
      previous: open.at(-1)?.id ?? 0,
      floor: open[0]?.id ?? id,
      retry: undefined,
    };
    open.push(entry);
    return entry;
  }

  #end({ user }: Step, entry: Entry): void {
    if (entry === NO_CHANGE) return;
    const open = this.#open.get(user) as Entry[];
    if (open.length === 1) this.#open.delete(user);
    else open.splice(open.indexOf(entry), 1);
  }
}
