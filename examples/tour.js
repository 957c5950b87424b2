// `npm start`: the command line on the files in sample/.

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const cli = fileURLToPath(new URL("../pkg/bin/daily-quota.js", import.meta.url));
const cwd = new URL("sample", import.meta.url);
const inputs = "--records records.jsonl --lineages lineages.json --now 2026-06-10T18:00:00Z";

for (const [command, expected] of [
  ["report", 0],
  ["check --account research", 0],
  ["check --account nightly", 2],
]) {
  console.log(`\n$ daily-quota ${command} ${inputs}`);
  const words = `${command} ${inputs}`.split(" ");
  const { status } = spawnSync(process.execPath, [cli, ...words], { cwd, stdio: [0, 1, 1] });
  console.log(`(exit ${status})`);
  if (status !== expected) process.exitCode = 1;
}
