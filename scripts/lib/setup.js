// Each step installs one thing, and does nothing if the machine has it.

import { existsSync, readFileSync, statSync } from "node:fs";
import { output, run, tools } from "./shell.js";

export const WASM_TARGET = "wasm32-unknown-unknown";

export function installPackages() {
  const stamp = statSync("node_modules/.package-lock.json", { throwIfNoEntry: false });
  // npm writes the two files moments apart.
  if (stamp && stamp.mtimeMs + 5000 >= statSync("package-lock.json").mtimeMs) return;
  // Without --ignore-scripts, `prepare` would start this build a second time.
  run("npm", ["ci", "--ignore-scripts", "--include=dev", "--no-dry-run"]);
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
  run("npm", ["rebuild", "better-sqlite3", "--ignore-scripts=false"]);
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

export function installFromDebian(name) {
  if (!output("apt-get", ["--version"])) throw new Error(`Install ${name}, and run this again.`);
  const [command, ...apt] = process.getuid() === 0 ? ["apt-get"] : ["sudo", "apt-get"];
  const env = { DEBIAN_FRONTEND: "noninteractive" };
  run(command, [...apt, "update", "-qq"], { env });
  run(command, [...apt, "install", "-qq", "--yes", "--no-install-recommends", name], { env });
}
