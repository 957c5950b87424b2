// Rust to wasm, and the bindings that pkg-template imports from pkg-template/generated.

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { rolldown } from "rolldown";
import { WASM_TARGET } from "./setup.js";
import { run } from "./shell.js";

const GENERATED = "pkg-template/generated";
/** Engines compile a function when it is first called, so code that seldom runs stays out of line. */
const LAZY = ["--one-caller-inline-max-function-size", "40"];

/** Compiles one adapter, and returns the path of its wasm. */
function compile(feature, rustFlags = []) {
  const directory = `target/${feature}`;
  const flags = [...rustFlags, `--remap-path-prefix=${homedir()}=~`];
  const target = ["--target", WASM_TARGET, "--target-dir", directory];
  run("cargo", ["build", "--quiet", "--release", "--locked", "--features", feature, ...target], {
    env: { CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") },
  });
  return `${directory}/${WASM_TARGET}/release/daily_quota.wasm`;
}

function optimize(from, to) {
  run("wasm-opt", ["-O3", ...LAZY, "--strip-producers", from, "-o", to]);
}

export async function buildModule() {
  const bound = "target/js/bound/daily_quota";
  const compiled = compile("js", ["-Ctarget-feature=+simd128"]);
  run("wasm-bindgen", ["--target", "bundler", "--out-dir", "target/js/bound", compiled]);
  optimize(`${bound}_bg.wasm`, "pkg/module.wasm");

  mkdirSync(GENERATED, { recursive: true });
  writeConstant("base64", readFileSync("pkg/module.wasm", "base64"));
  writeConstant("version", JSON.parse(readFileSync("package.json", "utf8")).version);
  copyFileSync(`${bound}.d.ts`, `${GENERATED}/exports.d.ts`);
  await writeBindingsFactory(`${bound}_bg.js`);
}

function writeConstant(name, text) {
  writeFileSync(`${GENERATED}/${name}.js`, `export const ${name} = "${text}";\n`);
  writeFileSync(`${GENERATED}/${name}.d.ts`, `export const ${name}: string;\n`);
}

/** wasm-bindgen's glue holds one instance in module state. Inside a function it can hold many. */
async function writeBindingsFactory(glue) {
  const { output } = await (await rolldown({ input: glue })).generate({ format: "cjs" });
  writeFileSync(
    `${GENERATED}/bindings.js`,
    `export function createBindings(TextEncoder, TextDecoder, exports = {}) {
      ${output[0].code}
      return exports;
    }`,
  );
  writeFileSync(
    `${GENERATED}/bindings.d.ts`,
    `export function createBindings(encoder: unknown, decoder: unknown):
      typeof import("./exports.js") & { __wbg_set_wasm(exports: WebAssembly.Exports): void };`,
  );
}
