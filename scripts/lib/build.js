import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { installPackages, installWasmTarget } from "./setup.js";
import { progress, quietly } from "./shell.js";

/** Each wasm module, by the name of its `js-` feature, and its file in pkg/. */
const MODULES = {
  plugin: "module.wasm",
  ceilings: "ceilings.wasm",
  transcripts: "transcripts.wasm",
};

const PARTS = [...Object.keys(MODULES), "ts", "component", "page", "all"];

/**
 * With no parts, all but the component, which no JavaScript loads and which doubles a first build,
 * and the page, which only `daily-quota settings` needs.
 */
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
  if (isNamed("page")) await quietly("vite", ["build", "www/served"]);
  progress("Built pkg/");
}

export async function buildWww(parts) {
  await build(parts);
  const pages = ["www", "www/served"];
  await Promise.all([
    quietly("tsc", ["--project", "www"]),
    ...pages.map((root) => quietly("vite", ["build", root])),
  ]);
  progress("Built www/dist/");
}
