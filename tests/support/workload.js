import { seeded } from "./random.js";

export const NOW = Date.parse("2027-01-04T22:00:00Z");

const ZONES = ["America/Chicago", "Europe/Berlin", "Asia/Tokyo", "America/Los_Angeles", "UTC"];

/** A day, a week and a month in both units: over every record, an account and a key. */
function budgetsFor(account, key) {
  const schedule = { reset: "05:00", timeZone: ZONES[0] };
  const owners = { day: key ? { key } : { account }, week: { account }, month: {} };
  const budgets = Object.entries(owners).flatMap(([per, owner]) => [
    [`${per}-tokens`, { ...owner, per, unit: "tokens", limit: 400_000_000_000, ...schedule }],
    [`${per}-usd`, { ...owner, per, unit: "usd", limit: 500_000, ...schedule }],
  ]);
  return Object.fromEntries(budgets);
}

/**
 * An organization and its usage, as `JSON.parse` would give them. Every agent has three keys, and
 * the records run in time order over the `hours` before `NOW`. With `budgets` they have costs.
 */
export function workload({
  records: length,
  accounts: accountCount = 5,
  agents = 5,
  hours = 36,
  unknownShare = 0.01,
  keyShare = 1,
  stamp = (at) => new Date(at).toISOString(),
  budgets = false,
  shuffled = false,
  turns = false,
  seed = 7,
}) {
  const random = seeded(seed);
  const hex = () => (0x1000000 + random.below(0x1000000)).toString(16).slice(1);
  const accounts = Array.from({ length: accountCount }, (_, index) => `team-account-${index}`);
  const lineages = Array.from({ length: agents }, () => [0, 1, 2].map(() => hex() + hex()));
  const leaf = (index) => ({
    limit: 40_000_000_000,
    since: "2026-01-01T00:00:00.000Z",
    reset: index % 2 ? "05:00" : "00:00",
    timeZone: ZONES[index % ZONES.length],
  });
  const daily = Object.fromEntries(accounts.map((name, index) => [name, leaf(index)]));
  const keys = Object.fromEntries(lineages.map(([id], index) => [id, leaf(index)]));

  const record = (index) => {
    const base = {
      at: stamp(NOW - Math.floor(hours * 3_600_000 * (1 - index / length)), random),
      account: random.pick(accounts),
      modelKeyId:
        agents && random.below(100) < keyShare * 100 ? random.pick(random.pick(lineages)) : null,
    };
    if (random.below(10_000) < unknownShare * 10_000) {
      return { known: false, ...base, launch: `launch-${random.below(50)}`, turn: index };
    }
    const [input, output, cacheWrite, cacheRead] = [900, 3000, 9000, 60_000].map(random.below);
    const cost = (3 * input + 15 * output + 3.75 * cacheWrite + 0.3 * cacheRead) / 1e6;
    const more = { ...(budgets && { cost }), ...(turns && { turn: `turn-${index}` }) };
    return { ...base, input, output, cacheWrite, cacheRead, ...more };
  };
  const records = Array.from({ length }, (_, index) => record(index));
  for (let last = shuffled ? length - 1 : 0; last > 0; last--) {
    const other = random.below(last + 1);
    [records[last], records[other]] = [records[other], records[last]];
  }
  const limits = { tokens: { daily, keys } };
  if (budgets) limits.budgets = budgetsFor(accounts[0], lineages[0]?.[0]);
  const input = {
    settings: {
      plugins: { "limit-check": ["daily-quota"] },
      launch: { account: { name: accounts[0] }, limits },
    },
    lineages,
    subject: { account: accounts[0], modelKeyId: lineages[0]?.[2] ?? null },
    records,
    now: new Date(NOW).toISOString(),
  };
  return JSON.parse(JSON.stringify(input));
}
