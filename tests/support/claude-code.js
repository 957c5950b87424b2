import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { workspace } from "./cli.js";
import { jsonLines, response } from "./transcripts.js";

const hoursPastNoon = new Date().getUTCHours() - 12;

/** A zone in which it is about noon, so that no test crosses a reset. */
export const NOON_ZONE = `Etc/GMT${hoursPastNoon < 0 ? "" : "+"}${hoursPastNoon}`;

/** A home folder in which Claude Code is used now. A million tokens cost $15. */
export function home(files) {
  const { folder, env, run } = workspace(files);
  env.TZ = NOON_ZONE;
  const [settingsFile, userFile, transcript] = [
    "settings.json",
    ".config/daily-quota/budgets.json",
    "projects/p/s.jsonl",
  ].map((name) => join(folder, name));
  env.XDG_CONFIG_HOME = join(folder, ".config");
  const settings = () => JSON.parse(readFileSync(settingsFile, "utf8"));

  let responses = 0;
  function spend(tokens) {
    const line = response(`msg_${responses++}`, tokens, { timestamp: new Date().toISOString() });
    mkdirSync(dirname(transcript), { recursive: true });
    appendFileSync(transcript, jsonLines([line]));
  }

  /** Runs an installed command as cron would. */
  function shell(command, input, more) {
    const bare = { HOME: folder, CLAUDE_CONFIG_DIR: folder, PATH: "", ...more };
    return spawnSync("/bin/sh", ["-c", command], { cwd: "/", env: bare, input, encoding: "utf8" });
  }

  /** The installed hook's answer to an event, or "" if it has none. */
  function hook(hook_event_name, fields, moreEnv) {
    const { command } = settings().hooks[hook_event_name].at(-1).hooks[0];
    const event = { hook_event_name, transcript_path: transcript, ...fields };
    const { status, stdout, stderr } = shell(command, JSON.stringify(event), moreEnv);
    if (status !== 0) throw new Error(`exit ${status}: ${stderr}`);
    return stdout && JSON.parse(stdout);
  }

  return { folder, env, run, settingsFile, userFile, transcript, settings, spend, shell, hook };
}
