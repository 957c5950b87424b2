import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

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
  run(process.execPath, ["--test", "--test-reporter=spec", ...files], { stdout: "inherit" });
}
