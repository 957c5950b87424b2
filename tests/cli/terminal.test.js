import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { CLI, workspace } from "../support/cli.js";
import { leaf, NOW, organization } from "../support/fixtures.js";
import { jsonLines, response } from "../support/transcripts.js";

const ON_A_TERMINAL = `process.stdout.isTTY = process.stderr.isTTY = true;
  require("node:fs").Stats.prototype.isCharacterDevice = () => true;
  process.stdout.getColorDepth = require("node:tty").WriteStream.prototype.getColorDepth;`;
const EACH_STEP_A_SECOND = "let millis = 0; performance.now = () => (millis += 1000);";
const CLEAR_LINE = "\r\x1b[K";

function report(preload, variables = {}) {
  const { run, env } = workspace({
    "organization.json": organization({ lab: leaf({ limit: 5 }) }),
    "projects/p/s.jsonl": jsonLines([response("a", 10)]) + "\n".repeat(2e6),
    "preload.cjs": preload,
  });
  Object.assign(env, { TERM: "xterm", NODE_OPTIONS: "--require ./preload.cjs" }, variables);
  return run(`report --claude-code --now ${NOW}`);
}

test("a terminal gets colour, unless NO_COLOR is set", async () => {
  assert.ok((await report(ON_A_TERMINAL)).stdout.includes("\x1b[31mspent"));
  const { stdout } = await report(ON_A_TERMINAL, { NO_COLOR: "1" });
  assert.ok(stdout.includes("spent") && !stdout.includes("\x1b"));
});

test("a slow read shows its progress on a terminal and then clears it, and shows none in a pipe", async () => {
  const { stderr } = await report(ON_A_TERMINAL + EACH_STEP_A_SECOND);
  const [before, first, ...rest] = stderr.split(CLEAR_LINE).map(stripVTControlCharacters);
  assert.match(first, /^Reading: █*░+ 0 of 2 MB$/);
  assert.deepEqual([before, ...rest.slice(-2)], ["", "Reading: ████████████ 2 of 2 MB", ""]);
  assert.equal((await report(EACH_STEP_A_SECOND)).stderr, "");
});

test("long output reaches a slow reader whole, and one that leaves early changes no exit code", async () => {
  const quotas = Array.from({ length: 1000 }, (_, index) => [`lab-${index}`, leaf()]);
  const { folder, env, run } = workspace({
    "organization.json": organization(Object.fromEntries(quotas)),
    "records.json": "[]",
  });
  for (const flag of ["", " --json"]) {
    const words = `report --records records.json --now ${NOW}${flag}`;
    const into = (reader) =>
      spawnSync("sh", ["-c", `{ "$0" ${words}; echo $? >&2; } | ${reader}`, CLI], {
        cwd: folder,
        env,
        encoding: "utf8",
      });
    const { stdout } = await run(words);
    assert.ok(stdout.length > 1 << 16 && stdout.includes("lab-999"));
    assert.equal(into("{ sleep 0.5; cat; }").stdout, stdout);
    assert.equal(into("head -c 1").stderr, "0\n");
  }
});
