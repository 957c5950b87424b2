import { checkDelay, isThenable, within } from "../input/deadline.js";
import { QuotaError } from "../input/error.js";
import { NAME_LENGTH, unexpected } from "../input/given.js";
import { checkFailed } from "./failure.js";
import { type Cost, ROWS, Rules } from "./rules.js";
import type { Counters, Sum } from "./store.js";
import type { Allowed, Ceilings, CeilingsOptions, Charge } from "./types.js";

interface Today {
  start: number;
  end: number;
  /** `end` in `toISOString` form. */
  resetsAt: string;
  counters: Counters;
}

/** Per-user daily ceilings over a store. Throws `bad-policy`. */
export function createCeilings(options: CeilingsOptions): Ceilings {
  const { store, now: clock = () => Date.now() } = options;
  const rules = new Rules(options.policy);
  const timeoutMs = checkDelay(options.timeoutMs ?? 2000, "timeoutMs");
  if (typeof store?.open !== "function") {
    throw unexpected("bad-setup", "store", store, "memoryStore(), sqliteStore() or redisStore()");
  }
  const inTime = <T>(answer: T | PromiseLike<T>) => within(timeoutMs, "the store", answer);

  let latest: Today | undefined;
  function today(): Today {
    const moment = clock();
    const holds = (now: number) => latest && now >= latest.start && now < latest.end;
    if (Number.isInteger(moment) && holds(moment as number)) return latest as Today;
    const { now, start, resetsAt } = rules.dayHolding(moment);
    if (holds(now)) return latest as Today;
    const { name: policy, ceilings } = rules;
    const counters = store.open({ policy, ceilings, start, resetsAt, now });
    latest = { start, end: resetsAt, resetsAt: new Date(resetsAt).toISOString(), counters };
    return latest;
  }

  function refuse({ counts }: Sum, amounts: number[], { start, resetsAt }: Today): Charge {
    const refusal = rules.refusal(counts, amounts, start);
    if (!refusal) throw new QuotaError("bad-store", "the store", "refused a call that fits");
    const [position, remaining, message] = refusal;
    const ceiling = rules.ceilings[position]?.name as string;
    return { allowed: false, code: "quota_exceeded", message, ceiling, remaining, resetsAt };
  }

  function settler(day: Today, user: string, cost: Cost, charged: number): Allowed["settle"] {
    let id: string | undefined;
    let settling: Promise<unknown> | undefined;
    return async (changed) => {
      const rows = checkRows(changed?.rows);
      const amounts = cost.spends.map((spend) => (spend === ROWS ? rows - charged : 0));
      const correct = async () => {
        if (!amounts.some(Boolean)) return;
        id ??= crypto.randomUUID();
        await inTime(day.counters.correct(user, amounts, id));
      };
      // After a failure it may be tried again. The id keeps it from counting twice.
      settling = settling ? settling.catch(correct) : correct();
      await settling;
    };
  }

  async function read(user: string): Promise<[Today, number[]]> {
    const [day, nothing] = [today(), rules.ceilings.map(() => 0)];
    return [day, (await inTime(day.counters.add(checkUser(user), nothing))).counts];
  }

  return {
    async charge(call) {
      try {
        const { user, tool, write, rows: givenRows } = call ?? {};
        checkUser(user);
        if (typeof tool !== "string") throw unexpected("bad-call", "tool", tool, "a tool's name");
        if (typeof write !== "boolean") throw unexpected("bad-call", "write", write, "a boolean");
        const cost = rules.costOf(tool, write);
        const rows = cost.needsRows ? checkRows(givenRows) : 0;
        const amounts = cost.spends.map((spend) => (spend === ROWS ? rows : spend));

        const day = today();
        const pending = day.counters.add(user, amounts);
        const sum = isThenable(pending) ? await inTime(pending) : pending;
        if (sum.isAdded !== true) return refuse(sum, amounts, day);
        const advisory = rules.advisory(sum.counts, day.start);
        return { allowed: true, advisory, settle: settler(day, user, cost, rows) };
      } catch (cause) {
        const isBadCall = cause instanceof QuotaError && cause.code === "bad-call";
        return checkFailed(cause, isBadCall ? `Its ${cause.path} ${cause.problem}.` : undefined);
      }
    },

    async usage(user) {
      const [{ resetsAt }, counts] = await read(user);
      return rules.ceilings.map(({ name, limit }, position) => {
        return { name, used: counts[position] as number, limit, resetsAt };
      });
    },

    async advisory(user) {
      const [{ start }, counts] = await read(user);
      return rules.advisory(counts, start);
    },

    async reset(user) {
      await inTime(today().counters.clear(checkUser(user)));
    },

    tools: rules.tools,
    needsRows: (tool) => rules.costOf(tool, true).needsRows,
  };
}

function checkUser(user: unknown): string {
  if (typeof user === "string" && user.length > 0 && user.length <= NAME_LENGTH) return user;
  throw unexpected("bad-call", "user", user, `a name of 1 to ${NAME_LENGTH} characters`);
}

function checkRows(rows: unknown): number {
  if (Number.isSafeInteger(rows) && (rows as number) >= 0) return rows as number;
  throw unexpected("bad-call", "rows", rows, "the whole number of records that it changes");
}
