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

const COMMAND_FILES = {
  "daily-quota": "./pkg-template/cli.ts",
  main: "./pkg-template/cli/main.ts",
  "transcript-worker": "./pkg-template/transcripts/index/worker.ts",
};

const ALWAYS_LOADED = /^node:(fs|module|os|path|util)$/;
const UNUSED = "\0unused";
const OUTSIDE = "\0outside:";

/** A bundle would require every package at its top. This way each loads with the code that uses it. */
const lazyPackages = {
  name: "lazy-packages",
  resolveId(id, importer) {
    if (importer?.startsWith(OUTSIDE) || ALWAYS_LOADED.test(id)) return { id, external: true };
    // Commander starts a program only for a subcommand that is one, and there is none.
    if (id === "node:child_process" && /node_modules.commander/.test(importer)) return UNUSED;
    return isPackage(id) && !Object.hasOwn(IN_THE_COMMAND, id) ? OUTSIDE + id : null;
  },
  load(id) {
    if (id === UNUSED) return "export default {};";
    return id.startsWith(OUTSIDE)
      ? `module.exports = require("${id.slice(OUTSIDE.length)}");`
      : null;
  },
};

/** A hook starts the command at every step, so it is one file, whose parts run only when imported. */
async function bundleCommand() {
  for (const [name, path] of Object.entries(COMMAND_FILES)) {
    await build({
      input: { [name]: path },
      platform: "node",
      resolve: {
        extensionAlias: { ".js": [".node.js", ".ts", ".js"] },
        mainFields: ["module", "main"],
      },
      ...(name === "main" ? { plugins: [lazyPackages] } : { external: isPackage }),
      output: { ...OUTPUT, dir: "pkg/bin", format: "cjs", codeSplitting: false },
    });
  }
  const licenses = Object.entries(IN_THE_COMMAND).map(
    ([name, file]) => `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, "utf8")}`,
  );
  writeFileSync("pkg/bin/LICENSES.txt", licenses.join("\n\n"));
  writeFileSync("pkg/bin/package.json", '{ "type": "commonjs" }\n');
  chmodSync(manifest.bin["daily-quota"], 0o755);
}
