// Rust to wasm, and the bindings that pkg-template imports from pkg-template/generated.

import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { componentNew } from "@bytecodealliance/jco-transpile/wasm-tools";
import { rolldown } from "rolldown";
import { WASM_TARGET } from "./setup.js";
import { run } from "./shell.js";

const GENERATED = "pkg-template/generated";
const MODULES = {
  plugin: "module.wasm",
  ceilings: "ceilings.wasm",
  transcripts: "transcripts.wasm",
};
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

export async function buildModules() {
  rmSync(GENERATED, { recursive: true, force: true });
  for (const [name, file] of Object.entries(MODULES)) await buildModule(name, file);
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  writeFileSync(`${GENERATED}/version.ts`, `export const version: string = "${version}";\n`);
}

export async function buildComponent() {
  optimize(compile("component"), "target/component/core.wasm");
  writeFileSync(
    "pkg/component.wasm",
    await componentNew(readFileSync("target/component/core.wasm"), []),
  );
  copyFileSync("src/component/limit-check.wit", "pkg/limit-check.wit");
  copyFileSync("tests/cases/conformance.json", "pkg/conformance.json");
}

async function buildModule(name, file) {
  const bound = `target/js-${name}/bound`;
  const compiled = compile(`js-${name}`, ["-Ctarget-feature=+simd128"]);
  run("wasm-bindgen", ["--target", "bundler", "--out-dir", bound, compiled]);
  optimize(`${bound}/daily_quota_bg.wasm`, `pkg/${file}`);

  const folder = `${GENERATED}/${name}`;
  mkdirSync(folder, { recursive: true });
  copyFileSync(`${bound}/daily_quota.d.ts`, `${folder}/exports.d.ts`);
  await writeBindingsFactory(`${bound}/daily_quota_bg.js`, folder);
  const loader = (source, argument) =>
    `import { load } from "../../wasm/${source}.js";\nexport const bytes = load("${argument}");\n`;
  writeFileSync(`${folder}/bytes.js`, loader("embedded", readFileSync(`pkg/${file}`, "base64")));
  writeFileSync(`${folder}/bytes.node.js`, loader("on-disk", file));
  writeFileSync(`${folder}/bytes.d.ts`, "export const bytes: Uint8Array<ArrayBuffer>;\n");
}

/** wasm-bindgen's glue holds one instance in module state. Inside a function it can hold many. */
async function writeBindingsFactory(glue, folder) {
  const { output } = await (await rolldown({ input: glue })).generate({ format: "cjs" });
  writeFileSync(
    `${folder}/bindings.js`,
    `export function createBindings(TextEncoder, TextDecoder, exports = {}) {
      ${output[0].code}
      return exports;
    }`,
  );
  writeFileSync(
    `${folder}/bindings.d.ts`,
    `export function createBindings(encoder: unknown, decoder: unknown):
      typeof import("./exports.js") & { __wbg_set_wasm(exports: WebAssembly.Exports): void };`,
  );
}
