// A runtime in miniature: it launches agents, feeds a ledger, and stops an agent that runs away.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import * as dailyQuota from "daily-quota";
import { createLimits, launchSettings } from "daily-quota/host";

const AGENT = `setInterval(() => console.log('{"input":900,"output":100}'), 10)`;

const settings = await launchSettings({
  settings: { plugins: { "limit-check": ["daily-quota"] }, launch: { account: { name: "lab" } } },
  changes: { daily: { lab: { limit: 20_000, reset: "05:00", timeZone: "America/Chicago" } } },
  now: Date.now(),
});
const ledger = new dailyQuota.Ledger();
const limits = createLimits({
  plugins: { "daily-quota": dailyQuota },
  settings: () => settings,
  records: () => ledger,
});

const running = new Set();
const watcher = limits.watch({
  everyMs: 50,
  running: () => running,
  onStop: ({ child }, { message }) => {
    console.log(`Stopping: ${message}`);
    child.kill();
  },
});

async function launch() {
  const answer = await limits.mayLaunch({ harness: "claude-code" });
  if (!answer.allowed) return console.log(`Refused: ${answer.message}`);

  const child = spawn(process.execPath, ["-e", AGENT]);
  const agent = { harness: "claude-code", account: answer.account, child };
  running.add(agent);
  console.log(`Launched on ${agent.account}.`);
  createInterface(child.stdout).on("line", (line) => {
    const usage = { cacheWrite: 0, cacheRead: 0, ...JSON.parse(line) };
    ledger.append([{ at: new Date(), account: agent.account, ...usage }]);
  });
  await once(child, "close");
  running.delete(agent);
}

await launch();
await launch();
watcher.close();
