import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { CLI, workspace } from "./cli.js";

/** Runs `daily-quota settings` in a new folder of `files`, which is also its home, until `t` ends. */
export async function startSettings(t, files, words = [], command = CLI) {
  const home = workspace(files);
  const child = spawn(command, ["settings", ...words], { cwd: home.folder, env: home.env });
  t.after(() => child.kill("SIGKILL"));
  const url = await Promise.race([
    once(createInterface(child.stdout), "line").then(([line]) => line),
    once(child, "close").then(() => Promise.reject(new Error(String(child.stderr.read())))),
  ]);
  return { ...home, url, child };
}
