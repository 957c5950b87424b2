// The packed package in every host that the docs name. It is slower than `npm test`.

import { mkdirSync, readFileSync } from "node:fs";
import {
  installChromium,
  installFirefox,
  installIp,
  installPackages,
  installRedis,
  installWasmtime,
} from "./lib/setup.js";
import { progress, quietly, runTests } from "./lib/shell.js";

// Packing builds it. Deno, Bun, workerd and esbuild put their programs in place with install scripts.
mkdirSync("target", { recursive: true });
progress("Packing");
await Promise.all([
  quietly("npm", ["pack", "--pack-destination=target"]),
  installPackages("tests/hosts", []),
]);
const { name, version } = JSON.parse(readFileSync("package.json", "utf8"));
process.env.DAILY_QUOTA_TARBALL = `target/${name}-${version}.tgz`;

installChromium();
installFirefox();
installRedis();
installIp();
installWasmtime();

runTests((folder) => folder === "hosts");
