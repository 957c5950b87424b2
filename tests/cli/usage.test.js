import assert from "node:assert/strict";
import { test } from "node:test";
import { workspace } from "../support/cli.js";
import { NOW } from "../support/fixtures.js";
import { jsonLines, MODEL, response } from "../support/transcripts.js";

const unlisted = response("d", 8000, { timestamp: "2026-06-10T17:00:00Z" });
unlisted.message.model = "claude-sonnet-99";

const { run } = workspace({
  "projects/app/s.jsonl": jsonLines([
    response("a", 1000, { timestamp: "2026-05-31T18:29:59.999Z" }),
    response("b", 2000, { timestamp: "2026-05-31T18:30:00Z" }),
    response("later", 1, { timestamp: "2026-06-10T18:00:00.001Z" }),
  ]),
  "projects/\x1b[31m/s.jsonl": jsonLines([
    response("c", 4000, { timestamp: "2026-06-07T12:00:00Z" }),
    unlisted,
  ]),
});

async function tokens(words) {
  const { stdout } = await run(`usage --json --now ${NOW} ${words}`);
  return JSON.parse(stdout).map(({ key, tokens }) => `${key} ${tokens}`);
}

test("a row has the four amounts, their sum and their cost", async () => {
  const [row] = JSON.parse((await run("usage --json --time-zone UTC")).stdout);
  const amounts = { input: 0, output: 3000, cacheWrite: 0, cacheRead: 0, tokens: 3000 };
  assert.deepEqual(row, { key: "2026-05-31", ...amounts, cost: 0.045, estimated: false });
});

test("days, weeks and months are the zone's, this machine's by default", async () => {
  const india = "--time-zone Asia/Kolkata";
  const days = ["2026-05-31 1000", "2026-06-01 2000", "2026-06-07 4000", "2026-06-10 8000"];
  assert.deepEqual(await tokens(india), days);
  const weeks = ["2026-05-25 1000", "2026-06-01 6000", "2026-06-08 8000"];
  assert.deepEqual(await tokens(`${india} --by week`), weeks);
  assert.deepEqual(await tokens(`${india} --by month`), ["2026-05 1000", "2026-06 14000"]);
  assert.deepEqual(await tokens("--days 5"), ["2026-06-07 4000", "2026-06-11 8000"]);
  assert.deepEqual(await tokens("--days 4"), ["2026-06-11 8000"]);
});

test("models and projects come dearest first", async () => {
  assert.deepEqual(await tokens("--by project"), ["\x1b[31m 12000", "app 3000"]);
  const models = await tokens("--by model --days 10 --time-zone Asia/Kolkata");
  assert.deepEqual(models.toSorted(), [`${MODEL} 6000`, "claude-sonnet-99 8000"]);
});

test("the table has bars and a total, marks an estimate and names its model", async () => {
  const { stdout } = await run(`usage --by project --now ${NOW}`);
  assert.match(stdout, /\\u001b\[31m .*≈ \$.* █+ .* 12,000 /);
  assert.match(stdout, /app .* \$0\.0[45] .* 3,000 /);
  assert.match(stdout, /Total .* 15,000 /);
  assert.match(stdout, /The cost of claude-sonnet-99 is estimated/);
});

test("a period with no usage is named", async () => {
  assert.match((await run("usage --days 3 --now 2026-07-01T00:00:00Z")).stdout, /last 3 days/);
});

test("a new machine has no usage, and a bad option or folder is named", async () => {
  const { run } = workspace({});
  assert.deepEqual(await run("usage --json"), { status: 0, stdout: "[]\n", stderr: "" });
  for (const [words, message] of [
    ["--time-zone Mars", /--time-zone is "Mars"/],
    ["--days 0", /--days is 0/],
    ["--now soon", /--now is "soon"/],
    ["--by year", /Allowed choices are day, week/],
    ["--claude-code gone", /gone.projects holds no Claude Code transcripts/],
    ["--org gone.json", /gone\.json cannot be used/],
  ]) {
    const { status, stderr } = await run(`usage ${words}`);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
