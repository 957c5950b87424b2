// Carries steps to the script. Those of one turn of the event loop share a round trip.

import { timedOut, within } from "../../input/deadline.js";
import { reason } from "../../input/given.js";
import { type Frame, LONGEST_DAY_MS } from "../counters.js";
import type { Connection } from "./connection.js";
import { layout1Days, layout1Prefix } from "./layout-1.js";
import { OUTCOMES } from "./script.js";
import { decode, encode, nameOf, type Parcel } from "./step.js";

interface Batch {
  parcels: Parcel[];
  /** By `performance.now()`. */
  deadline: number;
}

/** Few enough that the server is never held for long, and works while the next are prepared. */
const STEPS_IN_A_SCRIPT = 32;
/** A scan of a large database goes on behind the first calls. */
const SCAN_WAIT_MS = 500;

export class Link {
  readonly prefix: string;
  readonly #connection: Connection;
  readonly #frame: Frame;
  readonly #policy: string;
  readonly #spans: [name: string, start: number, resetsAt: number][];
  /** The resets of layout 1 that hold some of today. */
  #days: number[];
  #search: Promise<unknown> | undefined;
  /** By their time-out. */
  readonly #gathering = new Map<number, Batch>();

  constructor(connection: Connection, frame: Frame) {
    this.#connection = connection;
    this.#frame = frame;
    this.#policy = encodeURIComponent(frame.policy);
    this.prefix = `daily-quota:v2:${this.#policy}:`;
    const daily = frame.spans.filter(({ per }) => per === "day");
    this.#spans = frame.spans.map((span) => [nameOf(span), span.start, span.resetsAt]);
    this.#days = daily.slice(0, 1).map(({ resetsAt }) => resetsAt);
  }

  /** Settles the parcel with the script's reply. With no time-out, it waits as long as the client. */
  send(parcel: Parcel, timeoutMs: number): void {
    this.#gathering
      .getOrInsertComputed(timeoutMs, () => this.#gather(timeoutMs))
      .parcels.push(parcel);
  }

  /** What the keys of layout 1 start with, for each of its days. */
  async layout1Prefixes(): Promise<string[]> {
    await within(this.#frame.timeoutMs, "the store", this.#prepare());
    return this.#days.map((day) => this.#layout1Key(day, ""));
  }

  #layout1Key(day: number, user: string): string {
    return `${layout1Prefix(this.#policy)}${day}:${user}`;
  }

  #gather(timeoutMs: number): Batch {
    const batch: Batch = { parcels: [], deadline: performance.now() + timeoutMs };
    const giveUp = () => {
      batch.deadline = 0;
      fail(batch.parcels, timedOut("the store", timeoutMs));
    };
    const timer = Number.isFinite(timeoutMs) ? setTimeout(giveUp, timeoutMs) : undefined;
    setImmediate(async () => {
      this.#gathering.delete(timeoutMs);
      try {
        await this.#prepare();
        await this.#deliver(batch.parcels, batch);
      } catch (error) {
        fail(batch.parcels, error);
      }
      clearTimeout(timer);
    });
    return batch;
  }

  async #prepare(): Promise<void> {
    const { redis } = this.#connection;
    await redis.ready();
    const [own] = this.#days;
    if (own === undefined) return;
    const search = async () => {
      const found = await layout1Days(redis, this.#policy, this.prefix.slice(0, -1));
      const { now } = this.#frame;
      const holding = found.filter((day) => day > now && day - LONGEST_DAY_MS <= now);
      this.#days = [...new Set([own, ...holding])];
    };
    // Without an answer, the days of the policy's own schedule are still taken over.
    this.#search ??= Promise.resolve(within(SCAN_WAIT_MS, "the scan", search())).catch(() => {});
    await this.#search;
  }

  async #deliver(parcels: Parcel[], batch: Batch): Promise<unknown> {
    const size = this.#connection.isOneSlot ? STEPS_IN_A_SCRIPT : 1;
    const trips = [];
    for (let first = 0; first < parcels.length; first += size) {
      // Sent in one write, they would be answered in one, and each side would wait for the other.
      if (first > 0 && size > 1) await new Promise((resolve) => setImmediate(resolve));
      const some = parcels.slice(first, first + size);
      trips.push(this.#trip(some, batch).catch((error) => fail(some, error)));
    }
    return Promise.all(trips);
  }

  async #trip(
    parcels: Parcel[],
    batch: Batch,
    days = this.#days,
    isAgain = false,
  ): Promise<unknown> {
    if (batch.deadline === 0) return;
    const connection = this.#connection;
    const { process, clockOffset = Number.POSITIVE_INFINITY, isOneSlot } = connection;
    const keys: string[] = [];
    for (const parcel of parcels) {
      parcel.isSent = true;
      keys.push(this.prefix + parcel.step.user);
      if (isOneSlot) for (const day of days) keys.push(this.#layout1Key(day, parcel.step.user));
    }
    // A stalled server then drops what its callers gave up on, even if this process has ended.
    const limit = batch.deadline + clockOffset;
    const deadline = Number.isFinite(limit) && !isAgain ? limit : undefined;
    const body = {
      spans: this.#spans,
      process,
      deadline,
      days,
      hasLayout1Keys: isOneSlot,
      ...encode(parcels),
    };

    let replies: unknown;
    try {
      replies = await connection.script(keys, [JSON.stringify(body)]);
    } catch (error) {
      // A cluster behind one address.
      if (!isOneSlot || !reason(error).includes("CROSSSLOT")) throw error;
      connection.isOneSlot = false;
      return this.#deliver(parcels, batch);
    }
    const [time, answers] = decode(replies, parcels.length, this.#spans.length);
    connection.clockOffset = time - performance.now();

    const again: Parcel[] = [];
    for (const [at, parcel] of parcels.entries()) {
      const reply = answers[at] as number[];
      if (reply[0] === OUTCOMES.layout1) await this.#take(parcel, days);
      if (reply[0] === OUTCOMES.layout1 || reply[0] === OUTCOMES.late) again.push(parcel);
      else parcel.resolve(reply);
    }
    return again.length > 0 && this.#trip(again, batch, days, true);
  }

  async #take({ step }: Parcel, days: number[]): Promise<void> {
    const isPeek = String(step.kind === "read" && !step.rare?.seen);
    const take = (day: number) =>
      this.#connection.take([this.#layout1Key(day, step.user)], [isPeek]);
    step.rare = { ...step.rare, layout1: (await Promise.all(days.map(take))).map(String) };
  }
}

function fail(parcels: Parcel[], error: unknown): void {
  for (const parcel of parcels) parcel.reject(error);
}
