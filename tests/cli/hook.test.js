import assert from "node:assert/strict";
import { test } from "node:test";
import { workspace } from "../support/cli.js";
import { leaf, NOW, organization } from "../support/fixtures.js";
import { jsonLines, response } from "../support/transcripts.js";

const using = (tokens) => ({
  "organization.json": organization({ lab: leaf() }),
  "projects/p/s.jsonl": jsonLines([response("a", tokens)]),
});

/** The hook's answer, which Claude Code reads when it exits 0. */
async function hook({ run }, hook_event_name, more = "") {
  const words = `check --hook --now ${NOW} ${more}`.trim();
  const { status, stdout } = await run(words, JSON.stringify({ hook_event_name }));
  assert.equal(status, 0);
  return stdout && JSON.parse(stdout);
}

test("under the limit it prints nothing, since output would join the prompt", async () => {
  assert.equal(await hook(workspace(using(99)), "UserPromptSubmit"), "");
});

test("at the limit it stops a prompt, and both stops and denies a tool call", async () => {
  const spent = workspace(using(100));
  const { stopReason, ...rest } = await hook(spent, "UserPromptSubmit");
  assert.match(stopReason, /^Daily quota spent/);
  assert.deepEqual(rest, { continue: false });
  const tool = await hook(spent, "PreToolUse");
  assert.deepEqual([tool.continue, tool.hookSpecificOutput.permissionDecision], [false, "deny"]);
});

test("it never answers Stop, whatever is spent or broken", async () => {
  assert.equal(await hook(workspace(using(100)), "Stop"), "");
  assert.equal(await hook(workspace(), "SubagentStop", "--misspelt"), "");
});

test("it stops, naming the cause, whenever it cannot vouch for the count", async () => {
  const fine = workspace({ ...using(1), "unrelated.json": { name: "app" } });
  for (const [more, cause] of [
    ["--claude-code gone", /holds no Claude Code transcripts/],
    ["--account lap", /No daily quota covers account "lap"/],
    ["--org gone.json", /gone\.json cannot be used/],
    ["--org unrelated.json", /No daily quota covers this launch/],
    ["--misspelt", /unknown option/],
  ]) {
    const answer = await hook(fine, "PreToolUse", more);
    assert.equal(answer.continue, false);
    assert.match(answer.stopReason, cause);
  }
});

test("it checks even when its input is not an event", async () => {
  const { stdout } = await workspace(using(100)).run(`check --hook --now ${NOW}`, "{");
  assert.equal(JSON.parse(stdout).continue, false);
});

test("after disable it allows, with or without transcripts", async () => {
  const spent = workspace(using(100));
  await spent.run("disable");
  assert.equal(await hook(spent, "PreToolUse", "--claude-code gone"), "");
  await spent.run("enable");
  assert.equal((await hook(spent, "PreToolUse")).continue, false);
});
