// Whole processes, start-up included.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { CCUSAGE, installCcusage } from "../scripts/lib/setup.js";
import { leaf, organization } from "../tests/support/fixtures.js";
import { temporaryFolder } from "../tests/support/folder.js";
import { workload } from "../tests/support/workload.js";
import { writeHistory } from "./lib/history.js";
import { heading, race, ratioRow, sizeRow } from "./lib/measure.js";

const CLI = resolve("pkg/bin/daily-quota.js");
const PEAK = `data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))`;

const node = (folder, ...words) =>
  execFileSync(process.execPath, words, {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, CLAUDE_CONFIG_DIR: folder, TZ: "UTC" },
    encoding: "utf8",
  });

installCcusage();
heading("The command line on Claude Code transcripts", "ccusage 20.0.26");
for (const megabytes of [5, 500]) {
  const quota = leaf({ limit: 1e15, reset: "00:00", timeZone: "UTC" });
  const folder = temporaryFolder({ "organization.json": organization({ lab: quota }) });
  writeHistory(folder, { bytes: megabytes * 1e6, days: 90, sessionsADay: megabytes > 5 ? 6 : 1 });
  const today = new Date().toISOString().slice(0, 10).replaceAll("-", "");
  const ccusage = (...words) => node(folder, CCUSAGE, "claude", "daily", "--offline", ...words);
  const check = (...flags) => node(folder, ...flags, CLI, "check", "--claude-code");
  const history = () => node(folder, CLI, "history", "--claude-code", "--days", "90", "--json");

  const total = JSON.parse(history())[0].days.reduce((sum, day) => sum + day.count, 0);
  assert.equal(total, JSON.parse(ccusage("--json")).totals.totalTokens);
  const size = `${megabytes} MB over 90 days`;
  ratioRow(`\`check\`, ${size}`, await race(check, () => ccusage("--since", today)), 2);
  ratioRow(`a full read, ${size}`, await race(history, () => ccusage("--json")));
  const kilobytes = Number(check("--import", PEAK).trim().split("\n").at(-1));
  sizeRow(`peak memory of \`check\`, ${size}`, kilobytes / 1000, 150, "MB");
}

const PLAIN = `
  import { readFileSync } from "node:fs";
  import { report } from "${new URL("../tests/support/model.js", import.meta.url)}";
  const [settings, lineages] = ["organization", "lineages"].map((name) =>
    JSON.parse(readFileSync(name + ".json", "utf8")));
  const records = readFileSync("records.jsonl", "utf8").split("\\n").map((line) => JSON.parse(line));
  console.log(JSON.stringify(report({ settings, lineages, records, now: process.argv[2] })));`;

heading("The command line on a file of records", "a plain JavaScript script");
for (const length of [1000, 1_000_000]) {
  const { settings, lineages, records, now } = workload({ records: length, seed: 23 });
  const folder = temporaryFolder({
    "organization.json": settings,
    "lineages.json": lineages,
    "records.jsonl": records.map((record) => JSON.stringify(record)).join("\n"),
    "plain.mjs": PLAIN,
  });
  const files = ["--records", "records.jsonl", "--lineages", "lineages.json"];
  const sides = [
    () => node(folder, CLI, "report", "--json", "--now", now, ...files),
    () => node(folder, "plain.mjs", now),
  ];
  const counts = sides.map((side) => JSON.parse(side()).map(({ count }) => count));
  assert.deepEqual(...counts);
  ratioRow(`\`report\`, ${length.toLocaleString("en-US")} records`, await race(...sides), 2);
  if (length > 1000) continue;
  const floor = await race(sides[0], () => node(folder, "-e", "0"));
  ratioRow("the same, against starting Node and no more", floor);
}
