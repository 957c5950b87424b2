// A new limit leaves the counts as they are, so its preview need not wait for the server.

import type { Entry, Lineages, UsageRecord } from "daily-quota";
import { documentOf, type Written } from "daily-quota/host";
import { type Standing, survey } from "daily-quota/survey";

/** All that a count depends on. */
const BASIS = [
  "scope",
  "id",
  "account",
  "key",
  "per",
  "on",
  "unit",
  "since",
  "reset",
  "timeZone",
] as const;

/**
 * Where `quota` stands on the counts of `known`, or undefined if they may not be its own. The
 * refusal's sentence depends on the other quotas, so it stays the known one.
 */
export async function foresee(
  known: Standing,
  { scope, id, leaf }: Written,
  terms: { lineages: Lineages | undefined; now: number },
): Promise<Standing | undefined> {
  const { entry: old, days: oldDays } = known;
  const fields = { per: "day", unit: "tokens", ...(leaf as object), scope, id } as Partial<Entry>;
  if (BASIS.some((name) => fields[name] !== old[name])) return undefined;
  const standingOn = async (records: UsageRecord[], charted: Written[]) => {
    const settings = documentOf([{ scope, id, leaf }]);
    const input = { ...terms, settings, only: { scope, id }, timeZone: "UTC" };
    return (await survey({ ...input, charted, records: () => records })).standings[0];
  };
  const now = await standingOn([recordOf(old, new Date(terms.now), old.count)], []);
  const past = await standingOn(
    oldDays.map((day) => recordOf(old, day.dayStart, day.count)),
    [{ scope, id, leaf }],
  );
  if (now?.entry.count !== old.count || now.entry.windowStart !== old.windowStart) return undefined;

  const { unknownTurns, refusal = "" } = old;
  return {
    ...known,
    entry: { ...now.entry, unknownTurns, refusal },
    runsOutAt: now.runsOutAt,
    days: oldDays.map((day, at) => ({ ...day, spent: past?.days[at]?.spent ?? false })),
  };
}

function recordOf(entry: Entry, at: Date | string, count: Entry["count"]): UsageRecord {
  const account = entry.scope === "account" ? entry.id : entry.account;
  const modelKeyId = entry.scope === "key" ? entry.id : entry.key;
  const [input, cost] = entry.unit === "usd" ? [0, Number(count)] : [Number(count), 0];
  return { at, account, modelKeyId, input, output: 0, cacheWrite: 0, cacheRead: 0, cost };
}
