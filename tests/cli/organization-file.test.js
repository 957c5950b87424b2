// An edit gives the right file, or a clear error and the file as it was.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { CLI, workspace } from "../support/cli.js";
import { leaf, NOW, organization } from "../support/fixtures.js";
import { temporaryFolder } from "../support/folder.js";

const FILE = "organization.json";
const SETTINGS = { ...organization({ lab: leaf() }), note: "n".repeat(5000) };
const SET = ["set", "--account", "lab", "--limit", "7"];
const NOBODY = 65534;
const isRoot = process.getuid() === 0;

const starting = (content = SETTINGS) => workspace({ [FILE]: content });

function assertRefused({ status, stderr }, cause) {
  assert.match(stderr, /^bad-file: \S+ cannot be changed: .*\. Nothing was written\n$/);
  assert.match(stderr, cause);
  assert.equal(status, 2);
}

/** Root may write anything, so under root the command runs as nobody, from a copy it can read. */
function setAsUser({ folder, env }) {
  const copy = temporaryFolder();
  fs.cpSync("pkg", copy, { recursive: true });
  for (const path of [copy, dirname(copy)]) fs.chmodSync(path, 0o755);
  if (isRoot) for (const path of [folder, join(folder, FILE)]) fs.chownSync(path, NOBODY, NOBODY);
  const asNobody = `data:text/javascript,process.setgid(${NOBODY});process.setuid(${NOBODY})`;
  const words = [...(isRoot ? ["--import", asNobody] : []), join(copy, "bin/daily-quota.js")];
  return spawnSync(process.execPath, [...words, ...SET], { cwd: folder, env, encoding: "utf8" });
}

test("a write that the system cuts short exits 2, and leaves the file as it was", () => {
  const { folder, env, text } = starting();
  const before = text();
  // The kernel writes the first blocks and says so, as it does on a disk that is nearly full.
  const words = ["-c", 'ulimit -f 4 && exec "$@"', "sh", CLI, ...SET];
  assertRefused(spawnSync("sh", words, { cwd: folder, env, encoding: "utf8" }), /file too large/);
  assert.deepEqual([text(), fs.readdirSync(folder)], [before, [FILE]]);
});

test("a folder that cannot be written is named", (t) => {
  const space = starting();
  fs.chmodSync(space.folder, 0o555);
  t.after(() => fs.chmodSync(space.folder, 0o755));
  assertRefused(setAsUser(space), /permission denied at .*test-\w+\. /);
  assert.equal(space.tokens().daily.lab.limit, 100);
});

test("a read-only file is not overwritten, by root either", async () => {
  const space = starting();
  const path = join(space.folder, FILE);
  fs.chmodSync(path, 0o444);
  assertRefused(await space.run(SET), /it is read-only/);
  fs.chmodSync(path, 0o464);
  assertRefused(setAsUser(space), /permission denied/);
  assert.equal(space.tokens().daily.lab.limit, 100);

  fs.chmodSync(path, 0o640);
  assert.equal(setAsUser(space).status, 0);
  const access = ({ uid, gid, mode }) => [uid, gid, mode];
  const before = access(fs.statSync(path));
  assert.equal((await space.run("set --limit 8")).status, 0);
  assert.deepEqual(access(fs.statSync(path)), before);
});

test("a dangling link stays a link, and only set creates its target", async () => {
  const { folder, run, tokens } = workspace({ "deep/other": "" });
  fs.symlinkSync("deep/next.json", join(folder, FILE));
  fs.symlinkSync("../real.json", join(folder, "deep/next.json"));
  assertRefused(await run("disable"), /no such file or directory at .*real\.json/);
  assert.match((await run(SET)).stdout, /^Created \/.*\/real\.json$/m);
  assert.ok(fs.lstatSync(join(folder, FILE)).isSymbolicLink());
  assert.equal(tokens().daily.lab.limit, 7);
  assert.doesNotMatch((await run("set --limit 8")).stdout, /Created/);
});

test("a path that can hold no file is refused", async () => {
  const { folder, run } = workspace({ "folder/file": "" });
  fs.symlinkSync("loop", join(folder, "loop"));
  fs.symlinkSync("gone/real.json", join(folder, "astray"));
  for (const [org, cause] of Object.entries({
    loop: /too many symbolic links/,
    astray: /no such file or directory at .*gone/,
    folder: /it is not a file/,
    "new/": /it is not a file/,
    "folder/file/quota.json": /folder\/file/,
  })) {
    assertRefused(await run([...SET, "--org", org]), cause);
  }
  assert.deepEqual(fs.readdirSync(folder), ["astray", "folder", "loop"]);
});

test("a ~ that no shell has expanded is the home folder", async () => {
  const { folder, run } = workspace();
  const { stdout } = await run([...SET, "--org=~/caps/quota.json"]);
  assert.ok(stdout.includes(`Created ${fs.realpathSync(folder)}/caps/quota.json\n`), stdout);
  assert.deepEqual(fs.readdirSync(folder), ["caps"]);
});

const BY_HAND = `{
  "plugins": { "limit-check": ["daily-quota"] },
  "launch": { "account": { "name": "lab" }, "limits": { "tokens": { "daily": {
    "lab": { "limit": 100, "since": "${NOW}", "reset": "05:00", "timeZone": "UTC" }
  } } } },
  "ports": [80, 443]
}
`;

for (const [form, text, encoding, lines] of [
  ["a file laid out by hand", BY_HAND, "utf8", 1],
  ["a minified file", JSON.stringify(JSON.parse(BY_HAND)), "utf8", 0],
  ["a file with a BOM and CRLF", `\ufeff${BY_HAND.replaceAll("\n", "\r\n")}`, "utf8", 1],
  ["UTF-16", `\ufeff${BY_HAND}`, "utf16le", 1],
]) {
  test(`${form} gains only the new quota, and is restored when that goes`, async () => {
    const { folder, run } = starting(Buffer.from(text, encoding));
    const now = () => fs.readFileSync(join(folder, FILE), encoding);
    await run("set --account new --limit 5");
    await run("move --account new --to newer");
    assert.equal(now().replace(/,\s*"newer": ?{[^}]*}/, ""), text);
    assert.equal(now().split("\n").length, text.split("\n").length + lines);
    await run("remove --account newer");
    assert.equal(now(), text);
  });
}
