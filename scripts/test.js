// Every linter, type check and test, after installing whatever they need.

import { buildWww } from "./lib/build.js";
import * as setup from "./lib/setup.js";
import { run, runTests, target } from "./lib/shell.js";

const check = (command, ...args) => run(command, args, { stdout: "inherit" });
const wasm = ["--target", setup.WASM_TARGET];

// The builds run strict tsc.
await buildWww();
setup.installRustLinters();
// The runner compiles while the others download.
const runnerInstalled = setup.installWasmTestRunner();
setup.installRedis();
setup.installChromium();
await runnerInstalled;

check("biome", "ci", "--error-on-warnings");
check("cargo", "fmt", "--all", "--check");
for (const platform of [[], wasm]) {
  check(
    "cargo",
    "clippy",
    "--locked",
    "--all-targets",
    "--all-features",
    ...platform,
    "--",
    "-Dwarnings",
  );
}
check(
  "cargo",
  "clippy",
  "--locked",
  "--package",
  "bindgen",
  "--profile",
  "tool",
  "--",
  "-Dwarnings",
);
const fuzz = ["--manifest-path", "fuzz/Cargo.toml"];
check("cargo", "fmt", "--check", ...fuzz);
// Clippy links nothing, so libFuzzer's C++ need not be compiled.
run("cargo", ["clippy", "--locked", ...fuzz, "--target-dir", target, "--", "-Dwarnings"], {
  env: { CUSTOM_LIBFUZZER_PATH: `${target}/libunlinked.a` },
});
check("cargo", "test", "--locked");
check("cargo", "test", "--locked", "--features", "js-plugin", "--test", "boundary", ...wasm);

runTests((folder) => folder !== "hosts");
