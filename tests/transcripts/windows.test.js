import assert from "node:assert/strict";
import { test } from "node:test";
import { history, report } from "daily-quota";
import { readClaudeCode } from "daily-quota/claude-code";
import { workspace } from "../support/cli.js";
import { budget, withBudgets } from "../support/fixtures.js";
import { seeded } from "../support/random.js";
import { jsonLines, response } from "../support/transcripts.js";

const [MINUTE, DAY] = [60_000, 86_400_000];
const ZONES = ["UTC", "America/Chicago", "Asia/Kathmandu", "Australia/Lord_Howe"];
const iso = (at) => new Date(at).toISOString();

function budgetsAround(now, { pick, below }) {
  const any = (per) => ({
    per,
    unit: pick(["usd", "tokens"]),
    timeZone: pick(ZONES),
    reset: pick(["00:00", "02:15", "17:43"]),
    since: pick([undefined, iso(now - below(pick([60 * MINUTE, 9 * DAY])))]),
  });
  const periods = ["hour", "day", "week", "month"].flatMap((per) => Array(4).fill(per));
  return Object.fromEntries(periods.map((per, index) => [`b${index}`, budget(any(per))]));
}

/** Responses on each edge of each window and beside it, and others in between. */
function transcriptsAround(now, settings, { below }) {
  const edges = report({ settings, records: [], now }).flatMap((entry) =>
    [entry.windowStart, entry.dayStart, entry.resetsAt, entry.since ?? iso(now)].map(Date.parse),
  );
  const times = [
    ...[now, ...edges].flatMap((edge) => [edge - 1, edge, edge + 1]),
    ...Array.from({ length: 400 }, () => now + DAY - below(35) * DAY - below(DAY)),
  ];
  const lines = times.map((at, id) =>
    response(`${id}`, 1 + below(1e5), { timestamp: iso(at), sessionId: `${id % 3}` }),
  );
  const sessions = Object.entries(Object.groupBy(lines, ({ sessionId }) => sessionId));
  return Object.fromEntries(
    sessions.map(([id, own]) => [`projects/p/${id}.jsonl`, jsonLines(own)]),
  );
}

// The clocks change in Chicago on the first date, and on Lord Howe Island on the second.
for (const [seed, moment] of ["2026-03-08T09:10:11.012Z", "2026-04-04T15:20:00Z"].entries()) {
  test(`the index's sums give every window the count of a full read, at ${moment}`, async () => {
    const [now, random] = [Date.parse(moment), seeded(seed + 7)];
    const settings = JSON.parse(JSON.stringify(withBudgets(budgetsAround(now, random))));
    const files = transcriptsAround(now, settings, random);
    const { run, folder } = workspace({ "organization.json": settings, ...files });
    const records = await readClaudeCode({ account: "lab", directory: folder });
    const question = { settings, records, now, until: now };
    const ask = async (words) =>
      JSON.parse((await run(`${words} --claude-code --json --now ${moment}`)).stdout);

    const counts = (entries) => entries.map(({ count }) => count);
    const expected = counts(report(question));
    assert.ok(expected.every((count) => count > 0));
    assert.deepEqual(counts(await ask("report")), expected);
    const daily = (histories) => histories.map(({ days }) => counts(days));
    assert.deepEqual(
      daily(await ask("history --days 9")),
      daily(history({ ...question, days: 9 })),
    );
  });
}
