// The function itself, where a test must act in the middle of a write.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "rolldown";
import { temporaryFolder } from "../support/folder.js";

const bundle = join(temporaryFolder(), "change.mjs");
await build({
  input: "pkg-template/cli/disk/change-json-file.ts",
  platform: "node",
  resolve: { mainFields: ["module"] },
  output: { file: bundle },
});
const { changeJsonFile } = await import(pathToFileURL(bundle));

function starting() {
  const folder = temporaryFolder({ "list.json": "[]" });
  const path = join(folder, "list.json");
  const append = (item) => changeJsonFile(path, ({ value }) => [...value, item]);
  return { folder, path, append, text: () => readFileSync(path, "utf8") };
}

function writer(t, code) {
  const source = `import { changeJsonFile } from "${pathToFileURL(bundle)}"; ${code}`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", source]);
  t.after(() => child.kill("SIGKILL"));
  return child;
}

/** Another process, which holds the lock until its input ends. */
async function holder(t, path) {
  const child = writer(
    t,
    `await changeJsonFile(${JSON.stringify(path)}, async ({ value }) => {
      console.log("holding");
      await process.stdin.toArray();
      return [...value, "holder"];
    });`,
  );
  await once(child.stdout, "data");
  return child;
}

test("a paused writer keeps its lock: the next is told so, and it then finishes", async (t) => {
  const { path, append, text } = starting();
  const child = await holder(t, path);
  child.kill("SIGSTOP");
  await assert.rejects(append("next"), { code: "timeout", message: /another writer for 4 s/ });
  child.kill("SIGCONT");
  child.stdin.end();
  assert.deepEqual(await once(child, "exit"), [0, null]);
  await append("next");
  assert.deepEqual(JSON.parse(text()), ["holder", "next"]);
});

test("a killed writer's lock holds nobody up, even if it is dated in the future", async (t) => {
  const { folder, path, append, text } = starting();
  const child = await holder(t, path);
  child.kill("SIGKILL");
  await once(child, "exit");
  const [lock] = readdirSync(folder).filter((name) => name.endsWith("lock"));
  utimesSync(join(folder, lock), new Date("2090-01-01"), new Date("2090-01-01"));
  await append("next");
  assert.deepEqual([JSON.parse(text()), readdirSync(folder)], [["next"], ["list.json"]]);
});

test("writers in several processes, and several in each, lose nothing", async (t) => {
  const { folder, path, text } = starting();
  const code = `await Promise.all(Array.from({ length: 25 }, () =>
    changeJsonFile(${JSON.stringify(path)}, async ({ value }) => {
      await new Promise(setImmediate);
      return [...value, value.length];
    })));`;
  const exits = await Promise.all(Array.from({ length: 4 }, () => once(writer(t, code), "exit")));
  assert.deepEqual(exits, Array(4).fill([0, null]));
  assert.deepEqual(JSON.parse(text()), [...Array(100).keys()]);
  assert.deepEqual(readdirSync(folder), ["list.json"]);
});

test("what an editor saves in the middle of a write is kept", async () => {
  const { folder, path, text } = starting();
  const change = () => {
    writeFileSync(path, '["editor"]');
    return ["writer"];
  };
  await assert.rejects(changeJsonFile(path, change), { code: "stale-revision" });
  assert.deepEqual([text(), readdirSync(folder)], ['["editor"]', ["list.json"]]);
});

test("a change that throws, or could not be read again, writes nothing", async () => {
  const { path, append, text } = starting();
  const own = new Error("its own");
  await assert.rejects(
    changeJsonFile(path, () => Promise.reject(own)),
    (thrown) => thrown === own,
  );
  await assert.rejects(append(JSON.parse("[".repeat(128) + "]".repeat(128))), {
    code: "too-large",
  });
  assert.equal(text(), "[]");
});
