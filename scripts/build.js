// Builds pkg/, installing whatever that needs.

import { mkdirSync, rmSync } from "node:fs";
import { installPackages, installWasmTools } from "./lib/setup.js";

installPackages();
installWasmTools();

// These import packages that may only just have been installed.
const { buildComponent, buildModules } = await import("./lib/wasm.js");
const { bundle } = await import("./lib/bundle.js");

rmSync("pkg", { recursive: true, force: true });
mkdirSync("pkg");
await buildModules();
await buildComponent();
await bundle();
