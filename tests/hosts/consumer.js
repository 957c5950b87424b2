import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { question, used } from "../support/fixtures.js";
import { temporaryFolder } from "../support/folder.js";

/** scripts/test-hosts.js packs it. */
const TARBALL = resolve(process.env.DAILY_QUOTA_TARBALL);

export const tool = (name) => resolve("tests/hosts/node_modules/.bin", name);

/** The main job as an expression, given the plug-in. It comes to `EXPECTED`. */
export const job = (plugin) =>
  `[99, 160].map((input) => ${plugin}.mayLaunch({ ...${JSON.stringify(question())},
    records: [{ ...${JSON.stringify(used(0))}, input }] })?.count ?? "allowed").join(" ")`;
export const EXPECTED = "allowed 160";

/** A project outside the checkout that has installed the package, and nothing else. */
export function consumer(files, source = TARBALL, installEnv = {}) {
  const folder = temporaryFolder({ "package.json": { type: "module" }, ...files });
  const quiet = { DO_NOT_TRACK: "1", DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" };
  const run = (command, args, { env, ...options } = {}) =>
    execFileSync(command, args, {
      cwd: folder,
      encoding: "utf8",
      env: { ...process.env, ...quiet, ...env },
      ...options,
    }).trim();
  const flags = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=warn"];
  const install = spawnSync("npm", ["install", ...flags, source], {
    cwd: folder,
    encoding: "utf8",
    env: { ...process.env, ...installEnv },
  });
  assert.equal(install.status, 0, install.stderr);
  const installed = join(folder, "node_modules/daily-quota");
  return { folder, run, tarball: TARBALL, installed, warnings: install.stderr };
}
