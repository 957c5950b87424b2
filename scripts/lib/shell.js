import { execFileSync, spawn, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { requireVersion } from "./versions.js";

requireVersion("Node", process.versions.node);

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Where cargo builds. */
export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

/** Where the scripts install the tools that a machine lacks. */
export const tools = join(root, "target/tools");

process.chdir(root);
process.env.PATH = [join(tools, "bin"), join(root, "node_modules/.bin"), process.env.PATH].join(
  delimiter,
);

/** Runs a command and exits if it fails. Its output goes to stderr, as `npm pack` owns stdout. */
export function run(command, args, { env, stdout = process.stderr } = {}) {
  const options = { stdio: ["ignore", stdout, "inherit"], env: { ...process.env, ...env } };
  const { status, error } = spawnSync(command, args, options);
  if (status !== 0) {
    console.error(`failed: ${command} ${args.join(" ")}${error ? ` (${error.message})` : ""}`);
    process.exit(status ?? 1);
  }
}

const running = new Set();

/** Runs a command beside others. Its output is shown only if it fails, which ends them all. */
export async function quietly(command, args, { env } = {}) {
  const options = { stdio: ["ignore", "pipe", "pipe"], env: { ...process.env, ...env } };
  const child = spawn(command, args, options);
  const printed = [];
  const keep = (piece) => printed.push(Buffer.from(piece));
  running.add(child.on("error", ({ message }) => keep(`${message}\n`)));
  for (const stream of [child.stdout, child.stderr]) stream.on("data", keep);
  const status = await new Promise((done) => child.on("close", done));
  running.delete(child);
  if (status === 0) return;
  for (const other of running) other.kill();
  const report = `${Buffer.concat(printed)}failed: ${command} ${args.join(" ")}\n`;
  // A pipe takes a long report in pieces, and exiting at once would cut it.
  await new Promise(() => process.stderr.write(report, () => process.exit(1)));
}

/** One line of progress, with the seconds since the script began. */
export function progress(text) {
  console.error(`[${String(Math.round(process.uptime())).padStart(3)} s] ${text}`);
}

/** What a command prints, or undefined if it is missing or fails. */
export function output(command, args) {
  try {
    return execFileSync(command, args, { encoding: "utf8", stdio: "pipe" }).trim();
  } catch {
    return undefined;
  }
}

/** Runs the test files in the folders of tests/ that `wanted` picks. */
export function runTests(wanted) {
  const folders = readdirSync("tests", { withFileTypes: true }).filter((entry) =>
    entry.isDirectory(),
  );
  const files = folders
    .filter(({ name }) => wanted(name))
    .flatMap(({ name }) =>
      readdirSync(`tests/${name}`)
        .filter((file) => file.endsWith(".test.js"))
        .map((file) => `tests/${name}/${file}`),
    );
  const flags = ["--test-reporter=spec", `--test-concurrency=${availableParallelism()}`];
  run(process.execPath, ["--test", ...flags, ...files], { stdout: "inherit" });
}
