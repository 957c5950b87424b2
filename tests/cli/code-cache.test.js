import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  copyFileSync,
  readdirSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CLI } from "../support/cli.js";
import { temporaryFolder } from "../support/folder.js";

const saying = (word) => `exports.main = () => console.log("${word}");`;

/** The command's real loader, before a bundle of one line. */
function command(files) {
  const folder = temporaryFolder({ "main.js": saying("one"), ...files });
  copyFileSync(CLI, join(folder, "loader.cjs"));
  const run = () => {
    const { status, stdout, stderr } = spawnSync(process.execPath, ["loader.cjs", "status"], {
      cwd: folder,
      encoding: "utf8",
    });
    return `${status} ${stdout}${stderr}`.trim();
  };
  const cache = () => {
    const name = readdirSync(join(folder, ".cache")).find((it) => it.endsWith("-status"));
    return join(folder, ".cache", name);
  };
  return { main: join(folder, "main.js"), run, cache };
}

test("bytecode is used again, and replaced when it is cut short", () => {
  const { run, cache } = command();
  assert.equal(run(), "0 one");
  const { ino, size } = statSync(cache());
  assert.deepEqual([run(), statSync(cache()).ino], ["0 one", ino]);
  truncateSync(cache(), size >> 1);
  assert.deepEqual([run(), statSync(cache()).size], ["0 one", size]);
});

test("new code of the same length is not taken for the old", () => {
  const { main, run } = command();
  run();
  writeFileSync(main, saying("two"));
  utimesSync(main, 1, 1);
  assert.equal(run(), "0 two");
});

test("it runs where no bytecode can be kept, and exits 2 if its code is damaged", () => {
  assert.equal(command({ ".cache": "" }).run(), "0 one");
  assert.match(command({ "main.js": "}{" }).run(), /^2 daily-quota: /);
});
