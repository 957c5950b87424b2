// `npm run bench` runs every suite, and `npm run bench -- plugin` only those named.

import { cpus } from "node:os";
import { buildWww } from "../scripts/lib/build.js";
import { installChromium, installRedis } from "../scripts/lib/setup.js";
import { run } from "../scripts/lib/shell.js";

const SUITES =
  "plugin footprint scaling host shared usage cli claude-code ceilings guard component www".split(
    " ",
  );

await buildWww(["all"]);
installRedis();
installChromium();

console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}`);
for (const suite of process.argv.length > 2 ? process.argv.slice(2) : SUITES) {
  run(process.execPath, [`benches/${suite}.js`], { stdout: "inherit" });
}
