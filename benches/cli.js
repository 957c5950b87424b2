// Whole processes, start-up included.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { temporaryFolder } from "../tests/support/folder.js";
import { workload } from "../tests/support/workload.js";
import { heading, race, ratioRow } from "./lib/measure.js";

const CLI = resolve("pkg/bin/daily-quota.js");

const node = (folder, ...words) =>
  execFileSync(process.execPath, words, {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, CLAUDE_CONFIG_DIR: folder, TZ: "UTC" },
    encoding: "utf8",
  });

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
  ratioRow(
    `\`report\`, ${length.toLocaleString("en-US")} records`,
    await race(...sides),
    length > 1000 ? 4 : 2,
  );
  if (length > 1000) {
    const read = () => node(folder, "-e", 'fs.readFileSync("records.jsonl")');
    ratioRow(
      "floor: only starting Node and reading the bytes",
      await race(read, sides[1], { rounds: 3 }),
    );
    continue;
  }
  const floor = await race(sides[0], () => node(folder, "-e", "0"));
  ratioRow("the same, against starting Node and no more", floor, 1 / 1.6);
}
