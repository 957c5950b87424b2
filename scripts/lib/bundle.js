// pkg-template to pkg: each entry that package.json exports, in three builds, with types.

import { chmodSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { rolldown } from "rolldown";
import { run } from "./shell.js";

const EMBEDDED = [".ts", ".js"];
const ON_DISK = [".node.js", ...EMBEDDED];

const BUILDS = [
  { dir: "pkg/esm", format: "esm", sources: EMBEDDED },
  { dir: "pkg/node", format: "esm", sources: ON_DISK },
  // The command starts sooner as CommonJS.
  { dir: "pkg/cjs", format: "cjs", sources: ON_DISK, more: ["./pkg-template/cli.ts"] },
];

/** Each file that an entry loads adds to its start-up, so shared code stays in few of them. */
const codeSplitting = {
  includeDependenciesRecursively: false,
  groups: [
    { name: "core", test: /pkg-template.(wasm|input)./ },
    { name: "plugin", test: /pkg-template.(generated.)?plugin.(?!shared|bytes)/ },
  ],
};

export async function bundle() {
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  const entries = Object.values(manifest.exports).flatMap((target) => target.module ?? []);
  const input = entries.map((path) => `./pkg-template/${basename(path, ".js")}.ts`);

  run("tsc", []);
  cpSync("pkg/types", "pkg/cjs", { recursive: true });
  writeFileSync("pkg/cjs/package.json", '{ "type": "commonjs", "sideEffects": false }\n');

  for (const { dir, format, sources, more = [] } of BUILDS) {
    const build = await rolldown({
      input: [...input, ...more],
      platform: format === "cjs" ? "node" : "neutral",
      resolve: { extensionAlias: { ".js": sources } },
      external: (id) => !id.startsWith(".") && !isAbsolute(id),
      preserveEntrySignatures: "allow-extension",
      // Inlining would copy the embedded wasm to each place that names it.
      optimization: { inlineConst: false },
    });
    await build.write({
      dir,
      format,
      comments: false,
      chunkFileNames: "[name].chunk.js",
      codeSplitting,
    });
  }
  chmodSync(manifest.bin["daily-quota"], 0o755);
}
