import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { readClaudeCode } from "daily-quota/claude-code";
import { DAY_START } from "../support/fixtures.js";
import { temporaryFolder } from "../support/folder.js";
import { jsonLines, response } from "../support/transcripts.js";

function moveHome(HOME) {
  const unset = { CLAUDE_CONFIG_DIR: "", XDG_CONFIG_HOME: "", APPDATA: "", LOCALAPPDATA: "" };
  Object.assign(process.env, { HOME, ...unset });
  return HOME;
}
beforeEach(() => moveHome(temporaryFolder()));

const one = (id, more) => jsonLines([response(id, 1, more)]);
const found = async (options) =>
  (await readClaudeCode({ account: "lab", ...options })).map(({ turn }) => turn);

test("transcripts are found at any depth, in the named folders or in the default ones", async () => {
  const session = "Library/Application Support/Claude/local-agent-mode-sessions/org/me/local_1";
  const home = moveHome(
    temporaryFolder({
      ".claude/projects/p/s/subagents/a.jsonl": one("a"),
      ".claude/history.jsonl": one("outside"),
      ".claude/backups/projects/p/s.jsonl": one("outside"),
      ".config/claude/projects/b.jsonl": one("b"),
      ".config/claude/projects/c.txt": one("outside"),
      [`${session}/.claude/projects/p/s.jsonl`]: one("desktop"),
      [`${session}/audit.jsonl`]: one("outside"),
      "work/projects/p/s.jsonl": one("work"),
    }),
  );
  assert.deepEqual(await found(), ["a", "b", "desktop"]);
  process.env.CLAUDE_CONFIG_DIR = `${home}/.claude`;
  assert.deepEqual(await found(), ["a", "desktop"]);
  process.env.CLAUDE_CONFIG_DIR = `${home}/work`;
  assert.deepEqual(await found(), ["work"]);
  const directory = `${home}/.claude, ${home}/.config/claude`;
  assert.deepEqual(await found({ directory }), ["a", "b"]);
  assert.deepEqual(await found({ directory: `${home}/.config/claude/projects` }), ["b"]);

  const empty = temporaryFolder({ "projects/notes.txt": "" });
  for (const directory of [empty, `${home}/.claude,${home}/gone`]) {
    await assert.rejects(found({ directory }), { code: "bad-records" });
  }
});

test("a period goes by the lines' own times, and not by their file's", async () => {
  const earlier = one("earlier", { timestamp: "2026-06-01T00:00:00Z" });
  const directory = temporaryFolder({ "projects/s.jsonl": earlier + one("today") });
  utimesSync(join(directory, "projects/s.jsonl"), 0, new Date("2026-06-01"));
  assert.deepEqual(await found({ directory, changedSince: DAY_START }), ["today"]);
});

test("links are followed, and loops of them end", async () => {
  const directory = temporaryFolder({ "projects/p/s.jsonl": one("a"), "history.jsonl": one("no") });
  const elsewhere = temporaryFolder({ "s.jsonl": one("b") });
  const links = { linked: elsewhere, "p/up": "..", "p/here": ".", "p/top": "../..", self: "self" };
  for (const [name, target] of Object.entries(links)) {
    symlinkSync(target, join(directory, "projects", name));
  }
  symlinkSync(".", join(elsewhere, "again"));
  assert.deepEqual(await found({ directory }), ["a", "b"]);
});

test("a link whose target is gone is an error, wherever it may hide usage", async () => {
  for (const link of [".claude", ".claude/projects", ".claude/projects/p"]) {
    const home = moveHome(temporaryFolder({ ".config/claude/projects/s.jsonl": one("a") }));
    mkdirSync(join(home, link, ".."), { recursive: true });
    symlinkSync(join(home, "gone"), join(home, link));
    await assert.rejects(found(), ({ code, path }) => code === "bad-file" && path.endsWith(link));
  }
});

test("a default folder that cannot be read is an error", async () => {
  moveHome(
    temporaryFolder({ ".config/claude/projects/s.jsonl": one("a"), ".claude/projects": "" }),
  );
  await assert.rejects(found(), { code: "ENOTDIR" });
});
