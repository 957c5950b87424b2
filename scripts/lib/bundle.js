// pkg-template to pkg: each entry that package.json exports, with its types, and the command.

import { chmodSync, copyFileSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { build } from "rolldown";
import { progress, quietly } from "./shell.js";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

/** Every run of the command needs these, and finding their files takes longer than running them. */
const IN_THE_COMMAND = { commander: "LICENSE", "jsonc-parser": "LICENSE.md" };

const isPackage = (id) => !id.startsWith(".") && !isAbsolute(id);
const OUTPUT = { comments: false, chunkFileNames: "[name].chunk.js" };

export async function bundle() {
  progress("Checking and bundling the TypeScript");
  const version = `export const version: string = "${manifest.version}";\n`;
  writeFileSync("pkg-template/generated/version.ts", version);
  for (const path of globSync("src/component/*.wit")) copyFileSync(path, `pkg/${basename(path)}`);
  copyFileSync("tests/cases/conformance.json", "pkg/conformance.json");
  await Promise.all([bundleEntries(), bundleCommand()]);
  await quietly("tsc", []);
}

function bundleEntries() {
  const entries = Object.values(manifest.exports).filter((path) => path.startsWith("./pkg/esm/"));
  return build({
    input: entries.map((path) => `./pkg-template/${basename(path, ".js")}.ts`),
    platform: "neutral",
    external: isPackage,
    preserveEntrySignatures: "allow-extension",
    // Inlining would copy the embedded wasm to each place that names it.
    optimization: { inlineConst: false },
    output: {
      ...OUTPUT,
      dir: "pkg/esm",
      // Each file that an entry loads adds to its start-up, so shared code stays in few of them.
      codeSplitting: {
        includeDependenciesRecursively: false,
        groups: [
          { name: "core", test: /pkg-template.(wasm|input)./ },
          { name: "plugin", test: /pkg-template.(generated.)?plugin.(?!shared|bytes)/ },
        ],
      },
    },
  });
}

/** A hook starts the command before every tool call, so this bundle is made to start quickly. */
async function bundleCommand() {
  await build({
    input: {
      "daily-quota": "./pkg-template/cli.ts",
      "transcript-worker": "./pkg-template/transcripts/index/worker.ts",
    },
    platform: "node",
    resolve: {
      extensionAlias: { ".js": [".node.js", ".ts", ".js"] },
      mainFields: ["module", "main"],
    },
    external: (id) => isPackage(id) && !Object.hasOwn(IN_THE_COMMAND, id),
    output: { ...OUTPUT, dir: "pkg/bin", format: "cjs" },
  });
  const licenses = Object.entries(IN_THE_COMMAND).map(
    ([name, file]) => `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, "utf8")}`,
  );
  writeFileSync("pkg/bin/LICENSES.txt", licenses.join("\n\n"));
  writeFileSync("pkg/bin/package.json", '{ "type": "commonjs" }\n');
  chmodSync(manifest.bin["daily-quota"], 0o755);
}
