import { within } from "../../input/deadline.js";
import { keyPart, type Redis } from "../../stores/redis.js";
import {
  type Counted,
  type Counters,
  type Frame,
  include,
  isQuiet,
  NO_PORTIONS,
  type Span,
  type Tier,
  unescaped,
} from "../counters.js";
import { Connection } from "./connection.js";
import { Link } from "./link.js";
import { OUTCOMES } from "./script.js";
import { damaged, nameOf, type Seen, type Step } from "./step.js";

const known = new WeakMap<Redis, Map<string, Connection>>();

export function countersInRedis(redis: Redis, frame: Frame): Counters {
  const { spans, timeoutMs } = frame;
  const connection = known
    .getOrInsertComputed(redis, () => new Map())
    .getOrInsertComputed(frame.policy, () => new Connection(redis));
  const { journal, seen } = connection;
  for (const [user, { counters }] of seen) {
    if (counters.every(([, , resetsAt]) => resetsAt <= frame.now)) seen.delete(user);
  }
  const link = new Link(connection, frame);
  const names = spans.map(nameOf);

  function understand(user: string, reply: number[], tier?: Tier): Counted {
    const [outcome, born = 0, resets = 0, lowered = 0] = reply;
    if (outcome === OUTCOMES.damaged) throw damaged(link.prefix + user);
    const counts = reply.slice(4, 4 + spans.length);
    const counted = {
      isAdded: outcome === OUTCOMES.done,
      counts,
      portions: NO_PORTIONS,
      era: [born, resets],
    };
    const others: Seen["counters"] = [];
    for (let next = 4 + spans.length; next < reply.length; next += 5) {
      const [at = 0, start = 0, resetsAt = 0, used = 0, extra = 0] = reply.slice(next, next + 5);
      include(counted, at, spans[at] as Span, resetsAt, used, extra);
      others.push([names[at] as string, start, resetsAt, used, extra]);
    }
    if (born !== 0 && (seen.has(user) || (tier && !isQuiet(counted, tier)))) {
      const own: Seen["counters"] = spans.map(({ start, resetsAt }, at) => {
        return [names[at] as string, start, resetsAt, reply[4 + at] as number, 0];
      });
      const counters = [...own, ...others].filter(([, , , used, extra]) => used + extra > 0);
      seen.set(user, { born, lowered, counters });
    }
    return counted;
  }

  function stepOf(
    kind: Step["kind"],
    user: string,
    now: number,
    amounts: number[],
    tier?: Tier,
  ): Step {
    const before = seen.get(user);
    return {
      kind,
      user,
      now,
      amounts,
      limits: tier?.limits ?? [],
      rare: before && { seen: before },
    };
  }

  function attempt(kind: Step["kind"], user: string, now: number, amounts: number[], tier?: Tier) {
    const replying = journal.attempt(link, stepOf(kind, user, now, amounts, tier), timeoutMs);
    return replying.then((reply) => understand(user, reply, tier));
  }

  async function* users(): AsyncGenerator<string[]> {
    yield [...seen.keys()];
    for (const prefix of [link.prefix, ...(await link.layout1Prefixes())]) {
      const pages = redis.keysAfter(prefix);
      for (;;) {
        const page = await within(timeoutMs, "the store", pages.next());
        if (page.done) break;
        yield page.value;
      }
    }
  }

  return {
    charge: (user, amounts, tier, now) => attempt("charge", keyPart(user), now, amounts, tier),

    read: (user, tier, now) => attempt("read", keyPart(user), now, [], tier),

    async correct(user, changes, era, now) {
      const step = stepOf("correct", keyPart(user), now, changes);
      step.rare = { ...step.rare, era };
      understand(step.user, await journal.insist(link, step));
    },

    grant(user, ceiling, amount, now) {
      const amounts = spans.map((_, at) => (at === ceiling ? amount : 0));
      return attempt("grant", keyPart(user), now, amounts);
    },

    reset: (user, now) => attempt("reset", keyPart(user), now, []),

    async top(ceiling, _, now) {
      const found = new Map<string, number>();
      const read = async (user: string) => {
        const { counts } = await attempt("read", user, now, []);
        found.set(unescaped(decodeURIComponent(user)), counts[ceiling] as number);
      };
      for await (const page of users()) await Promise.all(page.map(read));
      return Array.from(found, ([user, used]) => ({ user, used }));
    },
  };
}
