// pkg-template to pkg: each entry of package.json as ESM and as CommonJS, with types.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { rolldown } from "rolldown";
import { run } from "./shell.js";

export async function bundle() {
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  const entries = Object.values(manifest.exports).flatMap((target) => target.import ?? []);
  const input = entries.map((path) => `./pkg-template/${basename(path, ".js")}.ts`);

  run("tsc", []);
  cpSync("pkg/esm", "pkg/cjs", { recursive: true });
  writeFileSync("pkg/cjs/package.json", '{ "type": "commonjs", "sideEffects": false }\n');

  const build = await rolldown({
    input,
    platform: "neutral",
    external: (id) => !id.startsWith(".") && !isAbsolute(id),
    // Inlining would copy the embedded wasm to each place that names it.
    optimization: { inlineConst: false },
  });
  for (const format of ["esm", "cjs"]) {
    await build.write({ format, dir: `pkg/${format}`, comments: false });
  }
}
