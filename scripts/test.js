// Every linter, type check and test, after installing whatever they need.

import { buildWww } from "./lib/build.js";
import * as setup from "./lib/setup.js";
import { run, runTests } from "./lib/shell.js";

const check = (command, ...args) => run(command, args, { stdout: "inherit" });
const wasm = ["--target", setup.WASM_TARGET];

// The builds run strict tsc.
await buildWww();
setup.installRustLinters();
await setup.installWasmTestRunner();
setup.installRedis();
setup.installChromium();

check("biome", "ci", "--error-on-warnings");
check("cargo", "fmt", "--all", "--check");
for (const target of [[], wasm]) {
  check(
    "cargo",
    "clippy",
    "--locked",
    "--all-targets",
    "--all-features",
    ...target,
    "--",
    "-Dwarnings",
  );
}
const fuzz = ["--manifest-path", "fuzz/Cargo.toml"];
check("cargo", "fmt", "--check", ...fuzz);
check("cargo", "clippy", "--locked", ...fuzz, "--target-dir", "target", "--", "-Dwarnings");
check("cargo", "test", "--locked");
check("cargo", "test", "--locked", "--features", "js-plugin", "--test", "boundary", ...wasm);

runTests((folder) => folder !== "hosts");
