import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { target } from "../../scripts/lib/shell.js";
import { temporaryFolder } from "../support/folder.js";
import { consumer, EXPECTED, job } from "./consumer.js";

test("installing from a git URL builds it, and the main job runs", () => {
  // A repository of the files as they stand, committed or not.
  const repository = temporaryFolder();
  const author = ["-c", "user.name=test", "-c", "user.email=test@invalid"];
  const git = (...words) => execFileSync("git", [...author, `--git-dir=${repository}`, ...words]);
  git("init", "--quiet", "--bare");
  git("--work-tree=.", "add", ".");
  git("--work-tree=.", "commit", "--quiet", "--message=All");

  const main = `import * as quota from "daily-quota"; console.log(${job("quota")});`;
  // The checkout's build has compiled the same dependencies from nothing already.
  const { run, installed } = consumer({ "main.js": main }, `git+${pathToFileURL(repository)}`, {
    CARGO_TARGET_DIR: target,
  });
  assert.equal(run(process.execPath, ["main.js"]), EXPECTED);
  assert.match(run("node_modules/.bin/daily-quota", ["--version"]), /^daily-quota \d/);
  assert.ok(existsSync(join(installed, "pkg/component.wasm")));
});
