// A runtime in miniature: 12 runaway agents in 3 processes, and one budget that holds for them all.
// It needs `npm install @anthropic-ai/sdk`, and calls only a mock of the API, which it starts.

import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import Anthropic from "@anthropic-ai/sdk";
import * as dailyQuota from "daily-quota";
import { createLimits, sqliteStore } from "daily-quota/host";
import { usageOf } from "daily-quota/usage";
import { startMock } from "./mock-api.js";

const lab = { per: "day", unit: "usd", limit: 1, reset: "05:00", timeZone: "America/Chicago" };
const settings = {
  plugins: { "limit-check": ["daily-quota"] },
  launch: { limits: { budgets: { lab } } },
};

const limitsOn = (db) =>
  createLimits({
    plugins: { "daily-quota": dailyQuota },
    settings: () => settings,
    store: sqliteStore(db),
    onThreshold: ({ entry, percent }) => console.log(`Alert: "${entry.id}" is past ${percent}%.`),
  });

/** The most that a request can use: all of its input, and all the output that it allows. */
async function estimate(client, { max_tokens, ...request }) {
  const { input_tokens } = await client.messages.countTokens(request);
  const usage = { input_tokens, output_tokens: max_tokens };
  const { cost } = usageOf({ type: "message", model: request.model, usage });
  return { tokens: input_tokens + max_tokens, cost };
}

/** Calls the model until it is refused, and gives the reason. */
async function agent(limits, client) {
  const messages = [{ role: "user", content: "Keep going." }];
  const request = { model: "claude-haiku-4-5", max_tokens: 1000, messages };
  for (;;) {
    const launch = { harness: "agent", account: "lab" };
    const hold = await limits.reserve(launch, await estimate(client, request));
    if (!hold.allowed) return hold.message;
    try {
      await hold.settle(usageOf(await client.messages.create(request)));
    } catch (error) {
      // A call that the API refused was not billed. Any other may have been, so its hold stays.
      if (error.status) await hold.release();
      throw error;
    }
  }
}

async function worker(file, baseURL) {
  using db = new DatabaseSync(file);
  const limits = limitsOn(db);
  // A retry may be billed too, so it would need a hold of its own.
  const client = new Anthropic({ baseURL, apiKey: "made-up", maxRetries: 0 });
  const [reason] = await Promise.all(Array.from({ length: 4 }, () => agent(limits, client)));
  console.log(`Stopped: ${reason}`);
}

async function main() {
  await using api = await startMock();
  using folder = mkdtempDisposableSync(join(tmpdir(), "runtime-"));
  const file = join(folder.path, "usage.db");
  using db = new DatabaseSync(file);
  db.exec("PRAGMA journal_mode = WAL");

  const start = () => fork(import.meta.filename, [file, api.url]);
  await Promise.all([start(), start(), start()].map((child) => once(child, "close")));
  const { entries } = await limitsOn(db).refresh();
  console.log(
    `The API billed ${api.calls} calls, and the budget counts $${entries[0].count} of $1.`,
  );
}

await (process.send ? worker(...process.argv.slice(2)) : main());
