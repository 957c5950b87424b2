import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { home } from "../support/claude-code.js";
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
  assert.equal(await hook(workspace(using(80)), "UserPromptSubmit"), "");
});

test("at the limit it stops a prompt, and both stops and denies a tool call", async () => {
  const spent = workspace(using(100));
  const { stopReason, ...rest } = await hook(spent, "UserPromptSubmit");
  assert.match(stopReason, /^Daily quota spent/);
  assert.deepEqual(rest, { continue: false });
  const tool = await hook(spent, "PreToolUse");
  assert.deepEqual([tool.continue, tool.hookSpecificOutput.permissionDecision], [false, "deny"]);
});

test("at a stop it ends the turn and exits 0, since exit 2 would make Claude go on", async () => {
  assert.equal(await hook(workspace(using(80)), "Stop"), "");
  assert.equal((await hook(workspace(using(100)), "Stop")).continue, false);
  const { stopReason, ...rest } = await hook(workspace(), "SubagentStop", "--misspelt");
  assert.deepEqual(rest, { continue: false });
});

test("it stops, naming the cause, whenever it cannot vouch for the count", async () => {
  const { plugins, launch } = organization({ lab: leaf() });
  const fine = workspace({
    ...using(1),
    "unrelated.json": { name: "app" },
    "misspelt.json": { plugin: plugins, launch },
    "future.json": organization({ lab: leaf({ since: "2072-01-01T00:00:00Z" }) }),
    "changed/projects/p/s.jsonl": jsonLines([response("a", { output_tokens: { total: 1 } })]),
  });
  for (const [more, cause] of [
    ["--claude-code gone", /holds no Claude Code transcripts/],
    ["--account lap", /no budget or quota in organization.json covers account "lap"/],
    ["--org gone.json", /gone\.json cannot be used/],
    ["--org unrelated.json", /no budget or quota in unrelated.json covers Claude Code/],
    ["--org misspelt.json", /limit-check/],
    ["--org future.json", /2072/],
    ["--claude-code changed", /newest usage line and cannot be read/],
    ["--records -", /a hook's input is its event/],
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

test("beside a second plug-in it answers for daily-quota alone, and a misspelling still stops", async () => {
  const listing = (names, tokens) =>
    workspace({
      ...using(tokens),
      "organization.json": { ...organization({ lab: leaf() }), plugins: { "limit-check": names } },
    });
  const fine = listing(["curfew", "daily-quota"], 1);
  assert.equal(await hook(fine, "Stop"), "");
  const { stdout } = await fine.run(`check --claude-code --now ${NOW}`);
  assert.match(stdout, /^Allowed\. .*not asked.*"curfew"/s);

  const spent = listing(["curfew", "daily-quota"], 100);
  assert.match((await hook(spent, "Stop")).stopReason, /^Daily quota spent/);
  await spent.run("disable");
  assert.equal(await hook(spent, "Stop", "--claude-code gone"), "");
  const disabled = await spent.run("check --json");
  assert.equal(JSON.parse(disabled.stdout).allowed, true);
  assert.match(disabled.stderr, /not asked.*"curfew"/);

  assert.match((await hook(listing(["daily-qouta"], 1), "Stop")).stopReason, /does not list/);
});

async function installed(...amounts) {
  const here = home();
  for (const amount of amounts) assert.equal((await here.run(`install ${amount}`)).status, 0);
  return here;
}

test("a new machine's first prompt is allowed, and a session with no transcript goes no further", async () => {
  const { hook, folder } = await installed("--usd 15");
  assert.equal(hook("UserPromptSubmit"), "");
  assert.match(
    hook("PostToolBatch").stopReason,
    /without --no-session-persistence.* disable --org \//,
  );
  assert.equal(hook("UserPromptSubmit").continue, false);
  assert.equal(
    hook("UserPromptSubmit", { transcript_path: join(folder, "projects/p/new.jsonl") }),
    "",
  );
});

test("a session whose transcript is outside the folders that are read is stopped", async () => {
  const { hook, folder, spend } = await installed("--usd 15");
  spend(1);
  const transcript_path = join(folder, "elsewhere.jsonl");
  writeFileSync(transcript_path, "");
  assert.match(hook("UserPromptSubmit", { transcript_path }).stopReason, /outside the folders/);
});

test("the stop names each spent budget, the last reset, and a command that lets work go on", async () => {
  const { hook, spend, run } = await installed(
    "--usd 15",
    "--tokens 1M --per week",
    "--usd 99 --per month",
  );
  spend(3_000_000);
  const { stopReason } = hook("PostToolBatch");
  assert.match(
    stopReason,
    /^Daily budget spent: \$45 of \$15 today\. Weekly budget spent: 3,000,000 of/,
  );
  const week = JSON.parse((await run("report --json")).stdout).find(({ per }) => per === "week");
  const monday = new Date(week.resetsAt).toLocaleDateString("sv", { timeZone: week.timeZone });
  assert.ok(stopReason.includes(`resets at 00:00 ${week.timeZone} on ${monday}.`), stopReason);
  assert.doesNotMatch(stopReason, /organization|launch|lineage|leaf|stack/i);

  for (const command of stopReason.split("terminal: ")[1].split(" && ")) {
    assert.equal((await run(command.replace("daily-quota ", ""))).status, 0);
  }
  assert.notEqual(hook("PostToolBatch").continue, false);
});

test("a headless run, which drops the reason for a stop, is also told it as a message", async () => {
  const { hook } = await installed("--usd 0");
  const headless = hook("Stop", {}, { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" });
  assert.match(headless.systemMessage, /^Daily budget spent/);
  assert.equal(hook("Stop", {}, { CLAUDE_CODE_ENTRYPOINT: "cli" }).systemMessage, undefined);
});

test("a limit of 0 promises no reset", async () => {
  const { stopReason } = (await installed("--usd 0")).hook("UserPromptSubmit");
  assert.match(stopReason, /holds until it is raised.* grant --budget day-usd --usd 5 /);
});

test("each threshold is shown once in its window, and only where the person sees it", async () => {
  const { hook, spend, run } = await installed("--tokens 10M");
  await run("set --budget day-tokens --warn-at 50,80");
  spend(5_000_001);
  assert.equal(hook("PostToolBatch", { agent_id: "a" }), "");
  assert.ok(hook("PostToolBatch", {}, { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" }).systemMessage);
  const { systemMessage, ...rest } = hook("PostToolBatch");
  assert.match(systemMessage, /past 50% of its daily budget: 5,000,001 of 10,000,000 tokens today/);
  assert.deepEqual([rest, hook("Stop"), hook("UserPromptSubmit")], [{}, "", ""]);
  spend(3_000_000);
  assert.match(hook("Stop").systemMessage, /past 80%/);
  assert.equal(hook("PostToolBatch"), "");
});

test("of many hooks at once, one shows the warning, and the next day has its own", async () => {
  const tomorrow = "2026-06-11T18:00:00.000Z";
  const lines = [response("a", 90), response("b", 90, { timestamp: tomorrow })];
  const { run } = workspace({ ...using(0), "projects/p/s.jsonl": jsonLines(lines) });
  for (const now of [NOW, tomorrow]) {
    const runs = await Promise.all([1, 2, 3, 4].map(() => run(`check --hook --now ${now}`, "{}")));
    assert.equal(runs.filter(({ stdout }) => stdout.includes("past 80%")).length, 1);
  }
});

test("with no place to remember, it still counts, and warns at each prompt", async () => {
  const { hook, spend, folder } = await installed("--tokens 100");
  rmSync(join(folder, ".local"), { recursive: true });
  writeFileSync(join(folder, ".local"), "");
  spend(90);
  assert.equal(hook("PostToolBatch"), "");
  assert.match(hook("UserPromptSubmit").systemMessage, /past 80%/);
  spend(10);
  assert.equal(hook("PostToolBatch").continue, false);
});

test("the person hears of a rebuilt index once, though the status line rebuilt it", async () => {
  const { hook, spend, folder, run } = await installed("--usd 15");
  spend(1);
  const state = join(folder, ".local/state/daily-quota");
  rmSync(state, { recursive: true });
  mkdirSync(state);
  writeFileSync(join(state, "claude-code.sqlite"), "damage".repeat(1000));
  assert.match((await run("status")).stderr, /rebuilt/);
  assert.match(hook("Stop").systemMessage, /rebuilt/);
  assert.equal(hook("Stop"), "");
});

test("when the command is gone, every event ends the turn and names the entries to remove", async () => {
  const { hook, settings, settingsFile } = await installed("--usd 15");
  writeFileSync(settingsFile, JSON.stringify(settings()).replaceAll("daily-quota.js", "gone.js"));
  for (const event of Object.keys(settings().hooks)) {
    const answer = hook(event);
    assert.equal(answer.continue, false);
    assert.ok(answer.stopReason.endsWith(`entries under hooks in ${settingsFile}`));
  }
});
