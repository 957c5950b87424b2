import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { temporaryFolder } from "./folder.js";

export const CLI = resolve("pkg/bin/daily-quota.js");

/** A folder of `files` that is also the command's home. `run` takes words, then standard input. */
export function workspace(files) {
  const folder = temporaryFolder(files);
  const env = { PATH: process.env.PATH, HOME: folder, CLAUDE_CONFIG_DIR: folder, TZ: "Asia/Tokyo" };
  const run = (words, input = "") =>
    new Promise((done) => {
      const list = Array.isArray(words) ? words : words.split(" ");
      const child = execFile(CLI, list, { cwd: folder, env }, (_, stdout, stderr) =>
        done({ status: child.exitCode, stdout, stderr }),
      );
      child.stdin.on("error", () => {}).end(input);
    });
  const text = () => readFileSync(join(folder, "organization.json"), "utf8");
  const tokens = () => JSON.parse(text()).launch.limits.tokens;
  return { folder, env, run, text, tokens };
}
