// Each step installs one thing, and does nothing if the machine has it.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { output, run, tools } from "./shell.js";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** Without --ignore-scripts, `prepare` would start the build a second time. */
export function installPackages(folder = ".", flags = ["--ignore-scripts"]) {
  const stamp = statSync(`${folder}/node_modules/.package-lock.json`, { throwIfNoEntry: false });
  // npm writes the two files moments apart.
  if (stamp && stamp.mtimeMs + 5000 >= statSync(`${folder}/package-lock.json`).mtimeMs) return;
  run("npm", ["ci", "--prefix", folder, "--include=dev", "--no-dry-run", ...flags]);
}

export function installWasmTools() {
  if (!existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]) ?? "")) {
    run("rustup", ["target", "add", WASM_TARGET]);
  }
  const [, version] = /name = "wasm-bindgen"\r?\nversion = "(.+)"/.exec(
    readFileSync("Cargo.lock", "utf8"),
  );
  if (output("wasm-bindgen", ["--version"]) !== `wasm-bindgen ${version}`) {
    run("cargo", ["install", `wasm-bindgen-cli@${version}`, "--locked", "--root", tools]);
  }
}

export function installRustLinters() {
  if (!output("cargo", ["fmt", "--version"]) || !output("cargo", ["clippy", "--version"])) {
    run("rustup", ["component", "add", "rustfmt", "clippy"]);
  }
}

/** Packages are installed without their scripts, and this is the one that needs them. */
export function installSqlite() {
  if (output(process.execPath, ["-p", 'new (require("better-sqlite3"))(":memory:").open'])) return;
  run("npm", ["run", "install", "--prefix", "node_modules/better-sqlite3"]);
}

export function installRedis() {
  if (!output("redis-server", ["--version"])) installFromDebian("redis-server");
}

export function installChromium() {
  if (!findChromium()) installFromDebian("chromium");
}

export function findChromium() {
  const names = [process.env.CHROMIUM ?? [], "chromium", "chromium-browser", "google-chrome"];
  return names
    .flat()
    .map((name) => output("which", [name]))
    .find(Boolean);
}

function installFromDebian(name) {
  if (!output("apt-get", ["--version"])) throw new Error(`Install ${name}, and run this again.`);
  const [command, ...apt] = process.getuid() === 0 ? ["apt-get"] : ["sudo", "apt-get"];
  const env = { DEBIAN_FRONTEND: "noninteractive" };
  run(command, [...apt, "update", "-qq"], { env });
  run(command, [...apt, "install", "-qq", "--yes", "--no-install-recommends", name], { env });
}

/** A Python that has Wasmtime. */
export const PYTHON = join(tools, "python/bin/python");

export function installWasmtime() {
  if (output(PYTHON, ["-c", "import wasmtime; print('found')"])) return;
  if (!output("python3", ["-c", "import ensurepip; print('found')"]))
    installFromDebian("python3-venv");
  run("python3", ["-m", "venv", join(tools, "python")]);
  run(PYTHON, ["-m", "pip", "install", "--quiet", "wasmtime==51.0.0"]);
}

/** Only a benchmark runs it, so it stays out of the lock file and of every other install. */
export const CCUSAGE = join(tools, "node_modules/ccusage/src/cli.js");

export function installCcusage() {
  if (existsSync(CCUSAGE)) return;
  run("npm", ["install", "--prefix", tools, "--no-save", "--ignore-scripts", "ccusage@20.0.24"]);
}
