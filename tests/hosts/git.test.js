import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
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
  const { run } = consumer({ "main.js": main }, `git+${pathToFileURL(repository)}`);
  assert.equal(run(process.execPath, ["main.js"]), EXPECTED);
});
