import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, lstatSync, statSync, symlinkSync, watch } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CLI, workspace } from "../support/cli.js";
import { KEY_A, KEY_B, KEY_C, leaf, NOW, organization } from "../support/fixtures.js";

const starting = (settings = organization({ lab: leaf() }), more = {}) =>
  workspace({ "organization.json": settings, ...more });

test("the first set creates the file, enabled, with the account's name and this machine's zone", async () => {
  const { run, text } = workspace();
  await run(`set --account lab --limit 40M --now ${NOW}`);
  const quota = { limit: 40_000_000, since: NOW, reset: "00:00", timeZone: "Asia/Tokyo" };
  assert.deepEqual(JSON.parse(text()), organization({ lab: quota }));
});

test("of two quotas on one key, a move takes the one that is spelled as typed", async () => {
  const upper = KEY_A.toUpperCase();
  const settings = organization({}, { [KEY_A]: leaf({ limit: 1 }), [upper]: leaf({ limit: 2 }) });
  const { run, tokens } = starting(settings, { "l.json": [[KEY_A], [KEY_B]] });
  await run(`move --key ${upper} --to ${KEY_B} --lineages l.json`);
  const limits = Object.entries(tokens().keys).map(([id, { limit }]) => [id, limit]);
  assert.deepEqual(Object.fromEntries(limits), { [KEY_A]: 1, [KEY_B]: 2 });
});

test("a limit is read as people type it, and one that is in doubt is refused", async () => {
  const { run, tokens } = starting();
  for (const [typed, limit] of Object.entries({
    "40,000,000": 4e7,
    "4.1m": 41e5,
    "2k": 2e3,
    0: 0,
  })) {
    await run(`set --limit ${typed}`);
    assert.deepEqual(tokens().daily.lab, leaf({ limit }));
  }
  for (const typed of ["40.000", "4,0", "1.2345k", "1e6", "9007199254740992", "-1"]) {
    assert.equal((await run(`set --limit=${typed}`)).status, 2, typed);
  }
});

test("move keeps a key quota's since, reset sets now, and remove removes", async () => {
  const settings = organization({}, { [KEY_A]: leaf() });
  const { run, tokens } = starting(settings, { "l.json": [[KEY_A, KEY_B]] });
  const move = `move --key ${KEY_A.toUpperCase()} --to ${KEY_B}`;
  assert.match((await run(move)).stderr, /^proxy-key-refused: .*--lineages/);
  await run(`${move} --lineages l.json`);
  assert.deepEqual(tokens().keys, { [KEY_B]: leaf() });
  await run(`reset --key ${KEY_B} --now ${NOW}`);
  assert.deepEqual(tokens().keys, { [KEY_B]: leaf({ since: NOW }) });
  await run(`remove --key ${KEY_B}`);
  assert.deepEqual(tokens().keys, {});
  for (const words of [move, "remove", "reset"]) {
    assert.match((await run(words)).stderr, /^no-such-quota/);
  }
});

test("move keeps the operator's fields, overwrites no quota and orphans none", async () => {
  const keys = { [KEY_A]: leaf({ note: "kept" }) };
  const settings = organization({ lab: leaf(), other: leaf() }, keys);
  const { run, tokens } = starting(settings, { "l.json": [[KEY_A, KEY_B]] });
  const move = (to) => run(`move --key ${KEY_A} --to ${to} --lineages l.json`);
  assert.match((await move(KEY_C)).stderr, /in no agent's lineage/);
  await move(KEY_B);
  assert.deepEqual(tokens().keys, { [KEY_B]: keys[KEY_A] });
  const orphan = await run(`set --key ${KEY_C} --limit 1 --lineages l.json`);
  assert.match(orphan.stdout, /limits no launch/);
  assert.match((await run("move --to other")).stderr, /already a quota/);
});

test("an edit keeps all else in the file, with its link and its mode", async () => {
  const plugins = { "limit-check": ["curfew", "daily-quota"], notify: ["mail"] };
  const settings = { ...organization({ lab: leaf() }), plugins, id: "ID" };
  const before = JSON.stringify(settings, null, 4).replace('"ID"', "12345678901234567890");
  const { run, text, folder } = workspace({ "real.json": before });
  const link = join(folder, "organization.json");
  symlinkSync("real.json", link);
  chmodSync(link, 0o600);

  await run("disable");
  assert.deepEqual(JSON.parse(text()).plugins, {
    ...plugins,
    "limit-check": ["curfew"],
    "limit-check-disabled": ["daily-quota"],
  });
  assert.match((await run("set --limit 7")).stdout, /not enforced/);
  await run("enable");
  assert.equal(text(), before.replace('"limit": 100', '"limit": 7'));
  assert.deepEqual([lstatSync(link).isSymbolicLink(), statSync(link).mode & 0o777], [true, 0o600]);
});

test("a stale revision, a bad value and a broken file each write nothing", async () => {
  const { run, text } = starting();
  const [revision] = /\w{12}$/m.exec((await run("enable")).stdout);
  assert.equal((await run(`set --limit 1 --revision ${revision}`)).status, 0);
  const before = text();
  assert.match((await run(`set --limit 2 --revision ${revision}`)).stderr, /^stale-revision/);
  assert.match((await run("set --reset 5am")).stderr, /^bad-leaf/);
  assert.equal(text(), before);

  const broken = starting("{ oops");
  assert.equal((await broken.run("set --account lab --limit 1")).status, 2);
  assert.equal(broken.text(), "{ oops");
});

test("20 writes at once lose none", async () => {
  const { run, tokens } = workspace();
  const names = Array.from({ length: 20 }, (_, index) => `account-${index}`).sort();
  await Promise.all(names.map((name) => run(`set --account ${name} --limit 1`)));
  assert.deepEqual(Object.keys(tokens().daily).sort(), names);
});

test("a kill at any step of a write leaves a whole file that the next command can write", async () => {
  const killAtStep = async (step) => {
    const { run, tokens, folder, env } = starting();
    const child = spawn(CLI, ["set", "--limit", "1"], { cwd: folder, env });
    let steps = 0;
    const watcher = watch(folder, () => ++steps === step && child.kill("SIGKILL"));
    const [, signal] = await once(child, "exit");
    watcher.close();
    assert.ok([1, 100].includes(tokens().daily.lab.limit));
    assert.equal((await run("set --limit 2")).status, 0);
    assert.equal(tokens().daily.lab.limit, 2);
    return signal;
  };
  assert.ok((await Promise.all([1, 2, 3, 4, 5, 6].map(killAtStep))).includes("SIGKILL"));
});
