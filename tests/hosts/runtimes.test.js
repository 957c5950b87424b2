import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { createContext, runInContext } from "node:vm";
import manifest from "../../package.json" with { type: "json" };
import { policy } from "../support/ceilings.js";
import { examplesIn } from "../support/docs.js";
import { question, used } from "../support/fixtures.js";
import { freePort } from "../support/redis.js";
import { consumer, EXPECTED, job, tool } from "./consumer.js";

const ENTRIES = Object.entries(manifest.exports)
  .filter(([, path]) => path.endsWith(".js"))
  .map(([entry]) => posix.join("daily-quota", entry));

const TYPED = `
  import { Ledger, mayLaunch, type Refusal } from "daily-quota";
  import { createCeilings, memoryStore } from "daily-quota/ceilings";
  import { createLimits } from "daily-quota/host";
  import * as plugin from "daily-quota";
  const input = { settings: {}, records: new Ledger(), now: Date.now() };
  export const refusal: Refusal | null = mayLaunch({ ...input, subject: { account: null } });
  // @ts-expect-error: a launch needs a subject
  mayLaunch(input);
  createLimits({ plugins: { "daily-quota": plugin }, settings: () => ({}), records: async () => [] });
  createCeilings({ policy: ${JSON.stringify(policy())}, store: memoryStore() });`;

const { folder, run, installed, tarball, warnings } = consumer({
  "main.js": `import * as quota from "daily-quota"; console.log(${job("quota")});`,
  "main.cjs": `const quota = require("daily-quota"); console.log(${job("quota")});`,
  "all.js": ENTRIES.map((entry) => `import "${entry}";`).join(""),
  "all.cjs": ENTRIES.map((entry) => `require("${entry}");`).join(""),
  "typed.mts": TYPED,
  "typed.cts": TYPED,
  "tenant.js": `export { instantiate } from "daily-quota/instantiate";`,
  "sqlite.js": `
    import { DatabaseSync } from "node:sqlite";
    import { createCeilings, sqliteStore } from "daily-quota/ceilings";
    const policy = ${JSON.stringify(policy({ writes: 1 }))};
    const ceilings = createCeilings({ policy, store: sqliteStore(new DatabaseSync("counts.db")) });
    const charge = await ceilings.charge({ user: "ada", tool: "save", write: true, rows: 5 });
    await charge.settle?.({ rows: 2 });
    console.log(charge.code ?? "allowed", (await ceilings.usage("ada"))[3].used);`,
});
const node = (...args) => run(process.execPath, args);
const bundle = (...args) => run(tool("esbuild"), ["--bundle", "--log-level=warning", ...args]);

test("the tarball installs with no warning and no script, and its command works", () => {
  assert.equal(warnings, "");
  const { packages } = JSON.parse(readFileSync(join(folder, "package-lock.json"), "utf8"));
  assert.deepEqual(
    Object.values(packages).filter((one) => one.hasInstallScript),
    [],
  );
  assert.match(run("node_modules/.bin/daily-quota", ["--version"]), /^daily-quota \d/);
});

test("the packed docs link only to packed files", () => {
  const links = globSync("{*,docs/*}.md", { cwd: installed }).flatMap((page) =>
    [...readFileSync(join(installed, page), "utf8").matchAll(/]\(([^)#:]+)[)#]/g)].map(([, to]) =>
      join(dirname(page), to),
    ),
  );
  assert.ok(links.includes("docs/loading.md"));
  assert.deepEqual(
    links.filter((path) => !existsSync(join(installed, path))),
    [],
  );
});

test("Node loads every entry by import and by require", () => {
  for (const file of ["main.js", "main.cjs"]) assert.equal(node(file), EXPECTED);
  for (const file of ["all.js", "all.cjs"]) assert.equal(node(file), "");
});

test("the plug-in alone loads no store, command or transcript code", () => {
  const loaded = bundle("main.js", "--platform=node", "--format=esm", "--tree-shaking=false");
  assert.match(loaded, /mayLaunch/);
  assert.doesNotMatch(loaded, /HMGET|daily_quota_counters|commander|TranscriptScanner|jsonc/);
});

for (const [module, moduleResolution, ...files] of [
  ["nodenext", "nodenext", "typed.mts", "typed.cts"],
  ["preserve", "bundler", "typed.mts"],
]) {
  test(`strict TypeScript takes it under ${moduleResolution}`, () => {
    const flags = ["--module", module, "--moduleResolution", moduleResolution, "--lib", "es2022"];
    assert.equal(
      run(resolve("node_modules/.bin/tsc"), ["--strict", "--noEmit", ...flags, ...files]),
      "",
    );
  });
}

test("publint and arethetypeswrong find nothing", () => {
  assert.match(run(tool("publint"), ["run", "--strict", tarball]), /All good/);
  const report = run(tool("attw"), [tarball, "--no-definitely-typed", "--profile=esm-only"]);
  // It exits 1 for a problem. Its profile leaves out the Nodes that cannot require an ES module.
  assert.match(report, /node16 \(from ESM\): 🟢 \(ESM\)/);
});

test("an esbuild bundle needs no other file", () => {
  for (const [entry, platform, format] of [
    ["main.js", "browser", "iife"],
    ["main.js", "node", "esm"],
    ["main.cjs", "node", "cjs"],
  ]) {
    const outfile = `bundles/${format}.${format === "esm" ? "js" : "cjs"}`;
    bundle(entry, `--platform=${platform}`, `--format=${format}`, `--outfile=${outfile}`);
    assert.equal(node(outfile), EXPECTED);
  }
});

test("Deno runs it with no permission, and keeps ceilings in node:sqlite", () => {
  assert.equal(run(tool("deno"), ["run", "--no-prompt", "main.js"]), EXPECTED);
  const charge = () => run(tool("deno"), ["run", "--allow-read=.", "--allow-write=.", "sqlite.js"]);
  assert.deepEqual([charge(), charge()], ["allowed 2", "quota_exceeded 2"]);
});

test("Bun runs it by import and by require", () => {
  for (const file of ["main.js", "main.cjs"]) assert.equal(run(tool("bun"), [file]), EXPECTED);
});

test("a bare node:vm context runs an instance for each tenant", () => {
  const module = new WebAssembly.Module(readFileSync(join(installed, "pkg/module.wasm")));
  const context = createContext({ module }, { codeGeneration: { strings: false, wasm: false } });
  runInContext(bundle("tenant.js", "--global-name=entry"), context);
  const evaluate = (code) => runInContext(code, context);
  assert.equal(evaluate(job("entry.instantiate(module)")), EXPECTED);
  const ask = (fields) =>
    evaluate(`entry.instantiate(module).report({ settings: {}, records: [], now: 0, ${fields} })`);
  assert.throws(() => ask("now: 'é😀'"), { message: /now is "é😀"/ });
  assert.throws(() => ask("records: new (entry.instantiate(module).Ledger)()"), {
    code: "bad-records",
  });
  assert.throws(() => evaluate("entry.instantiate(new Uint8Array())"), { code: "bad-setup" });
});

test("workerd runs the documented worker", async (t) => {
  const [{ code }] = examplesIn("docs/loading.md", "js");
  const port = await freePort();
  writeFileSync(join(folder, "worker.js"), code);
  bundle(
    "worker.js",
    "--format=esm",
    "--conditions=workerd",
    "--loader:.wasm=copy",
    "--asset-names=[name]",
    "--outdir=worker",
  );
  writeFileSync(
    join(folder, "worker/config.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (compatibilityDate = "2026-01-01", modules = [
        (name = "worker.js", esModule = embed "worker.js"),
        (name = "module.wasm", wasm = embed "module.wasm")]))],
      sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")]);`,
  );
  const child = spawn(tool("workerd"), ["serve", "worker/config.capnp"], {
    cwd: folder,
    stdio: "inherit",
  });
  t.after(() => child.kill());
  const post = (body) =>
    fetch(`http://127.0.0.1:${port}`, { method: "POST", body: JSON.stringify(body) });
  while (!(await post({}).catch(() => assert.equal(child.exitCode, null)))) await setTimeout(50);

  const at = new Date(Date.now() + 60_000);
  const answers = [[], [used(160, { at })], "bad"].map((records) => post(question({ records })));
  assert.deepEqual(
    (await Promise.all(answers)).map(({ status }) => status),
    [200, 429, 503],
  );
});
