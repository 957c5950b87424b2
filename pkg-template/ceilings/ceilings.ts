import { checkDelay } from "../input/deadline.js";
import { QuotaError } from "../input/error.js";
import { unexpected } from "../input/given.js";
import { checkStore, type Store } from "../stores/store.js";
import { checkCeiling, checkPositive, checkRows, checkTier, checkUser } from "./checks.js";
import type { Counted, Counters, Frame } from "./counters.js";
import { checkFailed } from "./failure.js";
import { countersInMemory } from "./memory.js";
import { allow } from "./receipt.js";
import { countersInRedis } from "./redis/counters.js";
import { amountsOf, Rules } from "./rules.js";
import { countersInSqlite } from "./sqlite.js";
import { layOut } from "./sqlite-layout.js";
import type { Ceilings, CeilingsOptions, TierOption } from "./types.js";

/** From the latest of the ceilings' starts to the first of their resets. */
interface Current {
  start: number;
  end: number;
  counters: Counters;
}

/** Per-user ceilings over a store. Throws `bad-policy`. */
export function createCeilings(options: CeilingsOptions): Ceilings {
  const rules = new Rules(options.policy);
  const timeoutMs = checkDelay(options.timeoutMs ?? 2000, "timeoutMs");
  const store = checkStore(options.store);
  if (store.kind === "sqlite") layOut(store.sqlite);
  const { now: clock = () => Date.now() } = options;

  let current: Current | undefined;
  const holds = (now: number) => current !== undefined && now >= current.start && now < current.end;

  /** Reads the clock, and opens the counters of the windows that hold it. */
  function tick(): number {
    const moment = clock();
    if (Number.isInteger(moment) && holds(moment as number)) return moment as number;
    const now = rules.instant(moment);
    if (holds(now)) return now;
    const spans = rules.spansAt(now);
    current = {
      start: Math.max(...spans.map(({ start }) => start)),
      end: Math.min(...spans.map(({ resetsAt }) => resetsAt)),
      counters: countersIn(store, { policy: rules.name, spans, now, timeoutMs }),
    };
    return now;
  }
  const counters = () => (current as Current).counters;

  async function read(user: string, options: TierOption | undefined) {
    const [tier, now] = [rules.tier(checkTier(options?.tier)), tick()];
    return [await counters().read(checkUser(user), tier, now), tier, now] as const;
  }

  return {
    async charge(call) {
      try {
        const { user, tool, write, rows: givenRows, tier: givenTier } = call ?? {};
        checkUser(user);
        if (typeof tool !== "string") throw unexpected("bad-call", "tool", tool, "a tool's name");
        if (typeof write !== "boolean") throw unexpected("bad-call", "write", write, "a boolean");
        const tier = rules.tier(checkTier(givenTier));
        const toll = rules.toll(tool, write);
        const rows = toll.byRows.length > 0 ? checkRows(givenRows) : 0;
        const amounts = amountsOf(toll, rows);

        const now = tick();
        const own = counters();
        const pending = own.charge(user, amounts, tier, now);
        const counted: Counted = pending instanceof Promise ? await pending : pending;
        if (!counted.isAdded) {
          const refusal = rules.refusal(counted, tier, now, toll, rows);
          if (refusal) return refusal;
          throw new QuotaError("bad-store", "the store", "refused a call that fits");
        }
        let advisory: string | null = null;
        try {
          advisory = rules.advisory(counted, tier, now);
        } catch {
          // The call fits and has been charged. Only the words for it are missing.
        }
        const { era } = counted;
        const receipt = {
          counters: own,
          timeoutMs,
          user,
          toll,
          amounts,
          era,
          now,
          storing: undefined,
        };
        return allow(receipt, advisory);
      } catch (cause) {
        return checkFailed(cause);
      }
    },

    usage: async (user, options) => rules.allowances(...(await read(user, options))),

    advisory: async (user, options) => rules.advisory(...(await read(user, options))),

    async reset(user) {
      const now = tick();
      await counters().reset(checkUser(user), now);
    },

    async grant(user, grant) {
      const [ceiling, now] = [checkCeiling(rules, grant?.ceiling), tick()];
      await counters().grant(checkUser(user), ceiling, checkPositive(grant.amount, "amount"), now);
    },

    async top(query) {
      const [ceiling, now] = [checkCeiling(rules, query?.ceiling), tick()];
      const count = checkPositive(query.count ?? 10, "count");
      const users = (await counters().top(ceiling, count, now)).filter(({ used }) => used > 0);
      return users.sort((a, b) => b.used - a.used || (a.user < b.user ? -1 : 1)).slice(0, count);
    },

    tools: rules.tools,
    writeTools: rules.ceilings.flatMap(({ counts, tools }) => (counts === "calls" ? [] : tools)),
    needsRows: (tool) => rules.toll(tool, true).byRows.length > 0,
  };
}

function countersIn(store: Store, frame: Frame): Counters {
  switch (store.kind) {
    case "memory":
      return countersInMemory(store, frame);
    case "sqlite":
      return countersInSqlite(store.sqlite, frame);
    case "redis":
      return countersInRedis(store.redis, frame);
  }
}
