import assert from "node:assert/strict";
import { test } from "node:test";
import { workspace } from "../support/cli.js";
import { leaf, NOW, organization } from "../support/fixtures.js";
import { jsonLines, response } from "../support/transcripts.js";

const ON_A_TERMINAL = `process.stdout.isTTY = process.stderr.isTTY = true;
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
  assert.ok(stderr.startsWith(`${CLEAR_LINE}Reading: 0 of 2 MB`), stderr);
  assert.ok(stderr.endsWith(`Reading: 2 of 2 MB${CLEAR_LINE}`), stderr);
  assert.equal((await report(EACH_STEP_A_SECOND)).stderr, "");
});
