// Rust to wasm, and the bindings that pkg-template imports from pkg-template/generated.

import { hash } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { rolldown } from "rolldown";
import { WASM_TARGET } from "./setup.js";
import { progress, quietly, target } from "./shell.js";

const CACHE = `${target}/wasm-cache`;
/** Besides the compiled wasm, these decide what comes of it. */
const RECIPE = [
  import.meta.filename,
  "scripts/bindgen/main.rs",
  "node_modules/binaryen/package.json",
];
/** Engines compile a function when it is first called, so code that seldom runs stays out of line. */
const LAZY = ["--one-caller-inline-max-function-size", "40"];

/**
 * Every host downloads and compiles the plug-in. Its loop over records is inlined by hand, so
 * building for size takes a tenth off the module and nothing off its speed.
 */
const OWN_FLAGS = { "js-plugin": ["-Copt-level=s"] };

/** Compiles one adapter, and gives its wasm. Adapters with the same flags share a folder. */
async function compile(feature, folder, rustFlags) {
  progress(`Compiling ${feature}`);
  const flags = [...rustFlags, `--remap-path-prefix=${homedir()}=~`];
  const what = ["--crate-type", "cdylib", "--features", feature, "--target", WASM_TARGET];
  const own = ["--target-dir", folder, "--", ...(OWN_FLAGS[feature] ?? [])];
  await quietly("cargo", ["rustc", "--release", "--locked", ...what, ...own], {
    env: { CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") },
  });
  return fs.readFileSync(`${folder}/${WASM_TARGET}/release/daily_quota.wasm`);
}

/** The folder that `make` fills from `wasm`. It is made once for the same bytes. */
async function derived(wasm, make) {
  const inputs = Buffer.concat([wasm, ...RECIPE.map((path) => fs.readFileSync(path))]);
  const folder = `${CACHE}/${hash("sha256", inputs).slice(0, 24)}`;
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(CACHE, { recursive: true });
  // A build that is cut short must leave nothing that looks finished.
  using draft = fs.mkdtempDisposableSync(`${folder}-`);
  fs.writeFileSync(`${draft.path}/compiled.wasm`, wasm);
  await make(`${draft.path}/compiled.wasm`, draft.path);
  if (!fs.existsSync(folder)) fs.renameSync(draft.path, folder);
  return folder;
}

function optimize(from, to) {
  return quietly("wasm-opt", ["-O3", ...LAZY, "--strip-producers", from, "-o", to]);
}

export async function buildComponent() {
  const wasm = await compile("component", `${target}/component`, []);
  const made = await derived(wasm, async (compiled, into) => {
    const { componentNew } = await import("@bytecodealliance/jco-transpile/wasm-tools");
    await optimize(compiled, `${into}/core.wasm`);
    const component = await componentNew(fs.readFileSync(`${into}/core.wasm`), []);
    fs.writeFileSync(`${into}/component.wasm`, component);
  });
  fs.copyFileSync(`${made}/component.wasm`, "pkg/component.wasm");
}

/** Cargo gives each module the same file name, so they compile in turn, beside all the rest. */
export async function buildModules(modules) {
  if (modules.length === 0) return;
  const tool = ["--package", "bindgen", "--profile", "tool", "--target-dir", target];
  const bindgenBuilt = quietly("cargo", ["build", "--locked", ...tool]);
  const bound = [];
  for (const [name, file] of modules) {
    const wasm = await compile(`js-${name}`, target, ["-Ctarget-feature=+simd128"]);
    bound.push(bindgenBuilt.then(() => bind(wasm, name, file)));
  }
  await Promise.all(bound);
}

async function bind(wasm, name, file) {
  const made = await derived(wasm, async (compiled, into) => {
    await quietly(`${target}/tool/bindgen`, [compiled, into]);
    await optimize(`${into}/daily_quota_bg.wasm`, `${into}/optimized.wasm`);
  });
  fs.copyFileSync(`${made}/optimized.wasm`, `pkg/${file}`);

  const folder = `pkg-template/generated/${name}`;
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  fs.copyFileSync(`${made}/daily_quota.d.ts`, `${folder}/exports.d.ts`);
  await writeBindingsFactory(`${made}/daily_quota_bg.js`, folder);
  const loader = (source, argument) =>
    `import { load } from "../../wasm/${source}.js";\nexport const bytes = load("${argument}");\n`;
  const base64 = fs.readFileSync(`pkg/${file}`, "base64");
  fs.writeFileSync(`${folder}/bytes.js`, loader("embedded", base64));
  fs.writeFileSync(`${folder}/bytes.node.js`, loader("on-disk", file));
  fs.writeFileSync(`${folder}/bytes.d.ts`, "export const bytes: Uint8Array<ArrayBuffer>;\n");
}

/** wasm-bindgen's glue holds one instance in module state. Inside a function it can hold many. */
async function writeBindingsFactory(glue, folder) {
  const { output } = await (await rolldown({ input: glue })).generate({ format: "cjs" });
  fs.writeFileSync(
    `${folder}/bindings.js`,
    `export function createBindings(TextEncoder, TextDecoder, exports = {}) {
      ${output[0].code}
      return exports;
    }`,
  );
  fs.writeFileSync(
    `${folder}/bindings.d.ts`,
    `export function createBindings(encoder: unknown, decoder: unknown):
      typeof import("./exports.js") & { __wbg_set_wasm(exports: WebAssembly.Exports): void };`,
  );
}
