// The command line on Claude Code's transcripts: whole processes, start-up included.
// `node benches/claude-code.js 5000` runs it on a history of that many megabytes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { CCUSAGE, installCcusage } from "../scripts/lib/setup.js";
import { CLI } from "../tests/support/cli.js";
import { organization } from "../tests/support/fixtures.js";
import { temporaryFolder } from "../tests/support/folder.js";
import { step, writeHistory } from "./lib/history.js";
import { heading, race, ratioRow, sizeRow } from "./lib/measure.js";

const PLUGIN = resolve("pkg/esm/index.js");
const PEAK = `data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))`;
/** What any reader must do: take each file's bytes, or only see whether it has changed. */
const eachFile = (work) => `const fs = require("node:fs"), buffer = Buffer.alloc(1 << 18);
  for (const project of fs.readdirSync("projects"))
    for (const name of fs.readdirSync("projects/" + project)) {
      const path = "projects/" + project + "/" + name;
      ${work}
    }`;
const READ = eachFile(
  "const file = fs.openSync(path); while (fs.readSync(file, buffer)); fs.closeSync(file);",
);
const LOOK = eachFile("fs.statSync(path);");
const SLOW = { rounds: 5, millis: 1 };

const settings = organization({});
const budget = { unit: "usd", limit: 1e6, reset: "00:00", timeZone: "UTC" };
settings.launch.limits.budgets = {
  day: { ...budget, per: "day" },
  month: { ...budget, per: "month" },
};

installCcusage();
for (const megabytes of process.argv[2] ? [Number(process.argv[2])] : [5, 500]) {
  const home = temporaryFolder({ "organization.json": settings });
  const files = megabytes * 4;
  const transcript_path = writeHistory(home, { bytes: megabytes * 1e6, files, days: 30 });
  const state = join(home, "state");
  const env = { HOME: home, CLAUDE_CONFIG_DIR: home, XDG_STATE_HOME: state, TZ: "UTC" };
  const input = JSON.stringify({ hook_event_name: "PostToolBatch", transcript_path });
  const node = (...words) =>
    execFileSync(process.execPath, words, { cwd: home, env, input, encoding: "utf8" });

  const ccusage = () => node(CCUSAGE, "claude", "daily", "--offline", "--json");
  const usage = (...flags) => node(...flags, CLI, "usage", "--json");
  const hook = (...flags) => node(...flags, CLI, "check", "--hook");
  const status = () => node(CLI, "status", "--org", "organization.json");
  const ask = `new (require("node:sqlite").DatabaseSync)(":memory:");
    require(${JSON.stringify(PLUGIN)})
      .report({ settings: require("./organization.json"), records: [], now: Date.now() });`;
  const floor = () => node("-e", LOOK + ask);
  const afterResponse =
    (run) =>
    (...flags) => {
      appendFileSync(transcript_path, step("session-0", Date.now()));
      return run(...flags);
    };
  const firstRead = (...flags) => {
    rmSync(state, { recursive: true, force: true });
    return usage(...flags);
  };
  const peak = (run) => Number(run("--import", PEAK).trim().split("\n").at(-1)) / 1000;

  const sum = (field) => JSON.parse(usage()).reduce((total, row) => total + row[field], 0);
  const { totalTokens, totalCost } = JSON.parse(ccusage()).totals;
  assert.deepEqual([sum("tokens"), sum("cost").toFixed(2)], [totalTokens, totalCost.toFixed(2)]);
  assert.equal(hook(), "");
  assert.match(status(), /today/);

  const size = `${megabytes} MB in ${files.toLocaleString("en-US")} files`;
  const target = (ratio) => (megabytes === 500 ? ratio : undefined);
  heading(`Claude Code's transcripts, ${size}`, "ccusage 20.0.24");
  ratioRow("the first read", await race(firstRead, ccusage, SLOW), target(1.5));
  ratioRow("its floor: only reading the bytes", await race(() => node("-e", READ), ccusage, SLOW));
  ratioRow("`usage`, after a response", await race(afterResponse(usage), ccusage, SLOW), target(5));
  sizeRow("peak memory of the first read", peak(firstRead), 300, "MB");
  sizeRow("peak memory of `usage`", peak(afterResponse(usage)), 150, "MB");

  const bare = () => node("-e", "0");
  heading(`After a response, ${size}`, "node -e 0");
  ratioRow("the hook", await race(afterResponse(hook), bare), target(0.5));
  ratioRow("`status`", await race(afterResponse(status), bare), target(0.5));
  ratioRow("their floor: only the files' sizes and one question", await race(floor, bare));
  sizeRow("peak memory of the hook", peak(afterResponse(hook)), 150, "MB");
}
