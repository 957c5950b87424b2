import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { CLI, workspace } from "./cli.js";

/** Runs `daily-quota settings` in a new folder of `files`, which is also its home, until `t` ends. */
export async function startSettings(t, files, words = [], command = CLI) {
  const home = workspace(files);
  const child = spawn(command, ["settings", ...words], { cwd: home.folder, env: home.env });
  t.after(() => child.kill("SIGKILL"));
  const complaint = text(child.stderr);
  const url = await Promise.race([
    once(createInterface(child.stdout), "line").then(([line]) => line),
    complaint.then((words) => Promise.reject(new Error(words))),
  ]);
  return { ...home, url, child };
}
