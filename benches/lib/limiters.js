import { RateLimiterUnion } from "rate-limiter-flexible";

const COUNTS = ["calls", "writes", "rows"];

/** The three ceilings that a write spends from. */
export const policyWith = (limit) => ({
  name: "bench",
  reset: "00:00",
  timeZone: "America/Los_Angeles",
  ceilings: COUNTS.map((counts) => ({ name: counts, counts, limit })),
});

/** The same three in rate-limiter-flexible. `create` makes one limiter from its options. */
export async function unionWith(limit, create) {
  const limiters = [];
  for (const keyPrefix of COUNTS) {
    limiters.push(await create({ keyPrefix, points: limit, duration: 86_400 }));
  }
  return new RateLimiterUnion(...limiters);
}
