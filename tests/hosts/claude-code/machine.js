// A new machine: the packed package, a home folder, and Claude Code pointed at the mock.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { NOON_ZONE } from "../../support/claude-code.js";
import { temporaryFolder } from "../../support/folder.js";
import { RESPONSE, startMock } from "./mock.js";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "Claude Code must have no network");

const { CLAUDE, MODULES } = process.env;

/** `hooks` are the project's own. `model` is the mock's. */
export async function machine(model, { hooks, pauseMs, limit = 45_000 } = {}) {
  const home = temporaryFolder({
    "project/a.txt": "hello\n",
    "project/.claude/settings.json": { hooks },
  });
  const cwd = join(home, "project");
  // A copy of its own, which a test may break, in a place that a shell must quote.
  const installed = join(home, "it's here", "daily-quota");
  cpSync(join(MODULES, "daily-quota"), installed, { recursive: true });
  symlinkSync(MODULES, join(dirname(installed), "node_modules"));
  const script = join(installed, "pkg/bin/daily-quota.js");
  symlinkSync(script, join(home, "daily-quota"));

  const mock = await startMock(model, pauseMs);
  const env = {
    HOME: home,
    TMPDIR: home,
    TZ: NOON_ZONE,
    // As under cron: neither Node nor the command can be found by name.
    PATH: temporaryTools(),
    ANTHROPIC_BASE_URL: mock.url,
    ANTHROPIC_API_KEY: "made-up",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: "40",
  };
  const fullPath = [home, dirname(process.execPath), env.PATH].join(":");

  /** Runs a line in the person's terminal. */
  function terminal(line) {
    return spawnSync("/bin/sh", ["-c", line], {
      cwd,
      env: { ...env, PATH: fullPath },
      encoding: "utf8",
    });
  }

  /** A headless run. Gives all that it printed, and its last result. */
  async function claude(prompt = "go", flags = [], { hasFullPath } = {}) {
    const allowed = [
      "--permission-mode",
      "dontAsk",
      "--allowedTools",
      "Bash Read Edit Write Agent",
    ];
    const words = [
      "-p",
      prompt,
      "--output-format",
      "stream-json",
      "--verbose",
      ...flags,
      ...allowed,
    ];
    const child = spawn(CLAUDE, words, {
      cwd,
      env: hasFullPath ? { ...env, PATH: fullPath } : env,
      stdio: ["ignore", "pipe", "inherit"],
      timeout: 150_000,
    });
    const output = await text(child.stdout);
    const events = output
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    return { output, events, result: events.findLast(({ type }) => type === "result") };
  }

  function editSettings(edit) {
    const file = join(home, ".claude/settings.json");
    writeFileSync(file, edit(readFileSync(file, "utf8")));
  }

  if (limit) {
    const { status, stderr } = terminal(`daily-quota install --tokens ${limit}`);
    assert.equal(status, 0, stderr);
  }
  const served = (wanted = () => true) => mock.requests.filter(wanted).length * RESPONSE;
  return { home, cwd, script, requests: mock.requests, served, terminal, claude, editSettings };
}

/** The system's own programs may stand beside Node. */
function temporaryTools() {
  const folder = temporaryFolder();
  for (const name of ["bash", "sh", "env", "cat", "rm"]) {
    symlinkSync(`/usr/bin/${name}`, join(folder, name));
  }
  return folder;
}
