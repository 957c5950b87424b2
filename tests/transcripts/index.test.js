import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { readClaudeCode } from "daily-quota/claude-code";
import { CLI, workspace } from "../support/cli.js";
import { leaf, NOW, organization } from "../support/fixtures.js";
import { temporaryFolder } from "../support/folder.js";
import { seeded } from "../support/random.js";
import { costState, jsonLines, MODEL, response, usage } from "../support/transcripts.js";

/** A home whose quota counts from `since`. */
function home(files, since = "2026-01-01T00:00:00Z") {
  const space = workspace({
    "organization.json": organization({ lab: leaf({ since }) }),
    ...files,
  });
  const path = (name) => join(space.folder, name);
  space.env.XDG_STATE_HOME = path("state");
  const report = (folder = []) =>
    space.run(["report", "--json", "--now", NOW, "--claude-code", ...folder]);
  const count = async (...folder) => {
    const { stdout, stderr } = await report(folder);
    assert.ok(stdout, stderr);
    return JSON.parse(stdout)[0].count;
  };
  return { ...space, path, report, count, index: path("state/daily-quota/claude-code.sqlite") };
}

const S = "projects/p/s.jsonl";
const line = (id, tokens, more) => jsonLines([response(id, tokens, more)]);

test("a response stays counted when its file is rewritten or deleted, and so its folder", async () => {
  const { count, path } = home({ [S]: line("a", 1) });
  assert.equal(await count(), 1);
  const { atime, mtime } = fs.statSync(path(S));
  fs.writeFileSync(path(S), line("b", 2));
  fs.utimesSync(path(S), atime, mtime);
  assert.equal(await count(), 3);
  fs.writeFileSync(path(S), line("c", 4) + line("d", 8));
  assert.equal(await count(), 15);
  fs.rmSync(path("projects"), { recursive: true });
  assert.equal(await count(), 15);
});

test("as files grow, move and fork, the count equals a full read's", async () => {
  const since = "2026-06-10T12:20:00.001Z";
  const { count, path, folder } = home({ [S]: "" }, since);
  const random = seeded(5);
  const sessions = [{ name: S, id: "s", lines: [], written: 0, total: 0 }];
  let serial = 0;
  const time = () => new Date(Date.parse("2026-06-10T12:00:00Z") + serial++ * 30_000).toISOString();
  const text = ({ id, lines }) => jsonLines(lines.map((each) => ({ ...each, sessionId: id })));

  for (let step = 0; step < 16; step++) {
    let session = sessions[random.below(sessions.length)];
    if (step % 5 === 2) {
      const name = `projects/p/moved-${step}.jsonl`;
      fs.renameSync(path(session.name), path(name));
      session.name = name;
    } else if (step % 5 === 4) {
      fs.appendFileSync(path(session.name), text(session).slice(session.written));
      session.written = text(session).length;
      const lines = [costState(session.total), ...session.lines.filter(({ uuid }) => uuid)];
      session = { ...session, name: `projects/p/${step}.jsonl`, id: `${step}`, lines, written: 0 };
      sessions.push(session);
    }
    for (let turn = 0; turn < 3; turn++) {
      const id = random.below(2) ? "relay" : `msg_${String(serial).padStart(24, "0")}`;
      const request = id === "relay" ? {} : { requestId: id };
      session.lines.push({ type: "user", uuid: `u${serial}`, timestamp: time() });
      for (const output of [1, 100]) {
        session.lines.push(
          response(id, output, { uuid: `u${serial}`, timestamp: time(), ...request }),
        );
      }
    }
    session.total += 307;
    session.lines.push(costState(session.total));
    const end = text(session).length - random.below(300);
    fs.appendFileSync(path(session.name), text(session).slice(session.written, end));
    session.written = end;

    const records = await readClaudeCode({
      account: "lab",
      directory: folder,
      changedSince: since,
    });
    const full = records.reduce((sum, { output = 0 }) => sum + output, 0);
    assert.equal(await count(), full, `step ${step}`);
  }
  assert.ok((await count()) > 3000);
});

test("a file that has both sessions' responses joins what was kept apart", async () => {
  const [a, b] = ["a", "b"].map((id) => line(id, 1, { sessionId: id }));
  const { count, path } = home({ "projects/p/a.jsonl": a, "projects/q/b.jsonl": b });
  assert.equal(await count(), 2);
  fs.writeFileSync(path(S), a + b);
  assert.equal(await count(), 2);
  fs.appendFileSync(path("projects/q/b.jsonl"), line("b", 5, { sessionId: "b" }));
  assert.equal(await count(), 6);
});

test("each folder has its own usage, and a response in two counts once", async () => {
  const { count, folder } = home({ [S]: line("a", 1) + line("both", 2) });
  const other = temporaryFolder({ [S]: line("both", 2) + line("b", 4) });
  assert.deepEqual([await count(), await count(other)], [3, 6]);
  fs.rmSync(join(other, S));
  assert.deepEqual(
    [await count(`${folder},${other}`), await count(), await count(other)],
    [7, 3, 6],
  );
});

/** Enough to be read on several threads. */
function largeHistory() {
  const padding = jsonLines([{ type: "user", text: "x".repeat(1e6) }]);
  const file = (n) => [
    `projects/p/${n}.jsonl`,
    padding + line(`id-${n}`, 1, { sessionId: `${n}` }),
  ];
  return Object.fromEntries(Array.from({ length: 40 }, (_, n) => file(n)));
}

test("commands that run at once agree", async () => {
  const { count, path } = home(largeHistory());
  const counts = () => Promise.all(Array.from({ length: 5 }, () => count()));
  assert.deepEqual(await counts(), Array(5).fill(40));
  fs.appendFileSync(path("projects/p/7.jsonl"), line("new", 2));
  assert.deepEqual(await counts(), Array(5).fill(42));
});

test("a command that is killed while it writes loses nothing", async () => {
  const { count, path, folder, env } = home({
    [S]: line("a", 1),
    "kill.cjs": `const { prototype } = require("node:sqlite").DatabaseSync, { exec } = prototype;
      prototype.exec = function (sql) {
        const isWritten = sql === "COMMIT" && this.prepare("SELECT total_changes() n").get().n > 0;
        if (isWritten) process.kill(process.pid, "SIGKILL");
        exec.call(this, sql);
      };`,
  });
  assert.equal(await count(), 1);
  fs.writeFileSync(path(S), line("b", 2));
  const words = ["-r", "./kill.cjs", CLI, "report", "--claude-code"];
  const [, signal] = await once(spawn(process.execPath, words, { cwd: folder, env }), "exit");
  assert.deepEqual([signal, await count()], ["SIGKILL", 3]);
});

const sql = (statement) => (index) => {
  using db = new DatabaseSync(index);
  db.exec(statement);
};

for (const [name, damage] of Object.entries({
  overwritten: (index) => fs.writeFileSync(index, "not a database".repeat(500)),
  emptied: (index) => fs.truncateSync(index),
  "cut short": (index) => fs.truncateSync(index, 9000),
  "missing a table": sql("DROP TABLE parts"),
  "changed in a sum": sql("UPDATE sums SET output = 0"),
  "changed in its findings": sql("UPDATE parts SET findings = zeroblob(40)"),
})) {
  test(`an index that is ${name} is rebuilt, and the user is told once`, async () => {
    const { count, report, path, index } = home({ [S]: line("a", 1) });
    await count();
    damage(index);
    fs.appendFileSync(path(S), line("b", 2));
    const { stdout, stderr } = await report();
    assert.equal(JSON.parse(stdout)[0].count, 3);
    assert.match(stderr, /rebuilt\. Usage in transcripts that were deleted is lost/);
    assert.equal((await report()).stderr, "");
  });
}

test("a state folder that cannot be written changes no answer", async () => {
  const { report } = home({ [S]: line("a", 1), state: "a file" });
  const { stdout, stderr } = await report();
  assert.deepEqual([JSON.parse(stdout)[0].count, stderr], [1, ""]);
});

test("an index that cannot be written still gives what it remembers", async () => {
  const { count, path, index } = home({ [S]: line("a", 1) });
  await count();
  fs.writeFileSync(path(S), line("b", 2));
  // With no place for its journal SQLite cannot write, even as root.
  fs.symlinkSync(path("gone/journal"), `${index}-journal`);
  const before = fs.readFileSync(index);
  assert.deepEqual([await count(), fs.readFileSync(index)], [3, before]);
});

test("an index of a later layout is left as it is", async () => {
  const { count, report, index } = home({ [S]: line("a", 1) });
  await count();
  sql("PRAGMA user_version = 2")(index);
  const before = fs.readFileSync(index);
  assert.deepEqual([await count(), fs.readFileSync(index)], [1, before]);
  assert.match(
    (await report()).stderr,
    /cannot be read, so usage in transcripts that were deleted/,
  );
});

test("a later release reads again what an earlier one could not, and forgets nothing", async () => {
  const { count, report, path, index } = home({ [S]: line("gone", 1) });
  await count();
  fs.writeFileSync(path(S), line("a", 2));
  await count();
  sql("UPDATE files SET unreadable = '[[1,null,true]]'; UPDATE history SET reader = '999.0.0'")(
    index,
  );
  assert.match((await report()).stderr, /s\.jsonl:1 cannot be read/);
  sql("UPDATE history SET reader = '0.0.9'")(index);
  const { stdout, stderr } = await report();
  assert.deepEqual([JSON.parse(stdout)[0].count, stderr], [3, ""]);
});

test("prices are remembered, so a new response does not load the price list", async () => {
  const { report, path, env } = home({
    [S]: line("a", 1),
    "watch.cjs": `require("node:module").registerHooks({ load(url, context, next) {
      if (url.includes("genai-prices")) console.error("list");
      return next(url, context);
    } });`,
  });
  env.NODE_OPTIONS = "--require ./watch.cjs";
  assert.match((await report()).stderr, /^list/);
  fs.appendFileSync(path(S), line("b", 2));
  assert.equal((await report()).stderr, "");
});

test("a change of prices applies to usage whose transcript is gone", async () => {
  const { run, path } = home({ [S]: line("a", 1e6) });
  const cost = async () => JSON.parse((await run("usage --json")).stdout)[0].cost;
  assert.equal(await cost(), 15);
  fs.rmSync(path(S));
  const prices = { [MODEL]: { input: 0, output: 2, cacheWrite: 0, cacheRead: 0 } };
  fs.writeFileSync(path("organization.json"), JSON.stringify({ launch: { limits: { prices } } }));
  assert.equal(await cost(), 2);
});

test("the hook stops a session that it cannot read, by whatever path that is named", async () => {
  const { run, path } = home({
    [S]: line("odd", { inputTokens: 5000 }, { timestamp: "2026-06-10T11:00:00Z" }),
    "projects/p/other.jsonl": line("b", 1),
  });
  fs.symlinkSync(path("projects"), path("link"));
  const hook = async (name) => {
    const event = JSON.stringify({ hook_event_name: "PostToolBatch", transcript_path: path(name) });
    return (await run(`check --hook --now ${NOW}`, event)).stdout;
  };
  assert.equal(await hook("link/p/other.jsonl"), "");
  assert.match(await hook("link/p/s.jsonl"), /s\.jsonl:1 is the newest usage line/);
});

test("check refuses while the newest responses are pretty-printed", async () => {
  const pretty = `${JSON.stringify(response("b", 2), null, 2)}\n`;
  const prompt = jsonLines([{ type: "user", timestamp: "2026-06-10T12:00:00Z" }]);
  const { run } = home({
    [S]: line("a", 1, { timestamp: "2026-06-10T11:00:00Z" }) + pretty + prompt,
  });
  const { status, stderr } = await run(`check --claude-code --now ${NOW}`);
  assert.equal(status, 2);
  assert.match(stderr, /s\.jsonl:\d+ is the newest usage line and cannot be read/);
});

test("check refuses while today's newest usage line cannot be read", async () => {
  const odd = (timestamp) => line("odd", { inputTokens: 5000 }, { timestamp });
  const { run, path } = home({ [S]: odd("2026-06-09T12:00:00Z") });
  const check = () => run(`check --claude-code --now ${NOW}`);
  assert.equal((await check()).status, 0);
  fs.appendFileSync(path(S), line("a", 1, { timestamp: "2026-06-10T11:00:00Z" }));
  fs.appendFileSync(path(S), odd("2026-06-10T12:00:00Z"));
  const { status, stderr } = await check();
  assert.equal(status, 2);
  assert.match(stderr, /s\.jsonl:3 is the newest usage line and cannot be read/);
  fs.writeFileSync(path("projects/p/other.jsonl"), line("b", usage(1)));
  assert.equal((await check()).status, 0);
});
