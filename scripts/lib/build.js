import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { installPackages, installWasmTarget } from "./setup.js";
import { progress, quietly } from "./shell.js";

/** Each wasm module, by the name of its `js-` feature, and its file in pkg/. */
const MODULES = {
  plugin: "module.wasm",
  ceilings: "ceilings.wasm",
  transcripts: "transcripts.wasm",
};

const PARTS = [...Object.keys(MODULES), "ts", "component", "all"];

/** With no parts, all but the component: no JavaScript loads it, and it doubles a first build. */
export async function build(parts = []) {
  const unknown = parts.find((part) => !PARTS.includes(part));
  if (unknown !== undefined) {
    console.error(`There is no part "${unknown}". The parts are: ${PARTS.join(", ")}.`);
    process.exit(1);
  }
  const isNamed = (part) => parts.includes(part) || parts.includes("all");
  const isBuilt = (name, file) =>
    existsSync(`pkg/${file}`) && existsSync(`pkg-template/generated/${name}/bytes.d.ts`);
  const modules = Object.entries(MODULES).filter(
    ([name, file]) => parts.length === 0 || isNamed(name) || !isBuilt(name, file),
  );

  await installWasmTarget();
  await installPackages();
  // These import packages that may only just have been installed.
  const { buildComponent, buildModules } = await import("./wasm.js");
  const { bundle } = await import("./bundle.js");

  mkdirSync("pkg", { recursive: true });
  const kept = [...Object.values(MODULES), "component.wasm"];
  for (const name of readdirSync("pkg")) {
    if (!kept.includes(name)) rmSync(`pkg/${name}`, { recursive: true });
  }
  await Promise.all([buildModules(modules).then(bundle), isNamed("component") && buildComponent()]);
  progress("Built pkg/");
}

export async function buildWww(parts) {
  await build(parts);
  await Promise.all([quietly("tsc", ["--project", "www"]), quietly("vite", ["build", "www"])]);
  progress("Built www/dist/");
}
