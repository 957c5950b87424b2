import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { temporaryFolder } from "../support/folder.js";
import { consumer, EXPECTED, job } from "./consumer.js";

const git = (cwd, ...words) => execFileSync("git", words, { cwd, encoding: "utf8" });

test("installing from a git URL builds it, and the main job runs", () => {
  // A repository of the files as they stand, committed or not.
  const paths = git(".", "ls-files", "--cached", "--others", "--exclude-standard").split("\n");
  const files = paths.filter(existsSync).map((path) => [path, readFileSync(path)]);
  const repository = temporaryFolder(Object.fromEntries(files));
  git(repository, "init", "--quiet");
  git(repository, "add", ".");
  git(repository, "-c", "user.name=test", "-c", "user.email=test@invalid", "commit", "-m", "All");

  const main = `import * as quota from "daily-quota"; console.log(${job("quota")});`;
  const { run } = consumer({ "main.js": main }, `git+${pathToFileURL(repository)}`);
  assert.equal(run(process.execPath, ["main.js"]), EXPECTED);
});
