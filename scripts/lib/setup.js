// Each step installs one thing, and does nothing if the machine has it.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { output, progress, quietly, run, tools } from "./shell.js";
import { requireVersion } from "./versions.js";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** Without --ignore-scripts, `postprepare` would start the build a second time. */
export async function installPackages(folder = ".", flags = ["--ignore-scripts"]) {
  const stamp = statSync(`${folder}/node_modules/.package-lock.json`, { throwIfNoEntry: false });
  // npm writes the two files moments apart.
  if (stamp && stamp.mtimeMs + 5000 >= statSync(`${folder}/package-lock.json`).mtimeMs) return;
  progress("Installing npm packages");
  const plain = ["--include=dev", "--no-dry-run", "--no-audit", "--prefer-offline"];
  await quietly("npm", ["ci", "--prefix", folder, ...plain, ...flags]);
}

export async function installWasmTarget() {
  requireVersion("Rust", output("rustc", ["--version"])?.split(" ")[1]);
  if (existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]) ?? "")) {
    return;
  }
  progress("Adding Rust's WebAssembly target");
  await quietly("rustup", ["target", "add", WASM_TARGET]);
}

/** It only starts Node here, so it is compiled with no optimization and no TLS. */
export async function installWasmTestRunner() {
  const runner = "wasm-bindgen-test-runner";
  const [, version] = /name = "wasm-bindgen"\r?\nversion = "(.+)"/.exec(
    readFileSync("Cargo.lock", "utf8"),
  );
  if (output(runner, ["--version"]) === `${runner} ${version}`) return;
  progress(`Compiling ${runner}`);
  const flags = ["--locked", "--debug", "--no-default-features", "--bin", runner, "--root", tools];
  await quietly("cargo", ["install", `wasm-bindgen-cli@${version}`, ...flags], {
    env: { CARGO_PROFILE_DEV_DEBUG: "false" },
  });
}

export function installRustLinters() {
  if (!output("cargo", ["fmt", "--version"]) || !output("cargo", ["clippy", "--version"])) {
    run("rustup", ["component", "add", "rustfmt", "clippy"]);
  }
}

export function installRedis() {
  if (!output("redis-server", ["--version"])) installFromDebian("redis-server");
}

export function installChromium() {
  if (!findChromium()) installFromDebian("chromium");
}

/** Claude Code runs in a network namespace, whose loopback `ip` brings up. */
export function installIp() {
  if (process.platform !== "linux") throw new Error("Claude Code is tested on Linux only.");
  if (!["/usr/sbin/ip", "/usr/bin/ip"].some(existsSync)) installFromDebian("iproute2");
}

export function installFirefox() {
  if (!findFirefox()) installFromDebian("firefox-esr");
}

export const findFirefox = () => output("which", ["firefox-esr"]) || output("which", ["firefox"]);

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

/** 20.0.26 was published without its native program. */
export function installCcusage() {
  if (existsSync(CCUSAGE)) return;
  run("npm", ["install", "--prefix", tools, "--no-save", "--ignore-scripts", "ccusage@20.0.24"]);
}
