// The packed package in every host that the docs name. It is slower than `npm test`.

import { mkdirSync, readFileSync } from "node:fs";
import { installChromium, installPackages, installWasmtime } from "./lib/setup.js";
import { run, runTests } from "./lib/shell.js";

// Packing builds it.
mkdirSync("target", { recursive: true });
run("npm", ["pack", "--loglevel=warn", "--pack-destination=target"]);
const { name, version } = JSON.parse(readFileSync("package.json", "utf8"));
process.env.DAILY_QUOTA_TARBALL = `target/${name}-${version}.tgz`;

// Deno, Bun, workerd and esbuild put their programs in place with install scripts.
await installPackages("tests/hosts", []);
installChromium();
installWasmtime();

runTests((folder) => folder === "hosts");
