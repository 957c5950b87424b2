import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { examplesIn } from "../support/docs.js";
import { temporaryFolder } from "../support/folder.js";

const NOT_ANY = `
  import type { ToolRule } from "daily-quota/mcp";
  export const rule: ToolRule = {
    // @ts-expect-error
    rows: (args) => args.recipes.length,
    // @ts-expect-error
    changed: (result) => result.structuredContent.added,
  };`;

test("the docs' examples pass strict TypeScript, and `rows` and `changed` do not take `any`", () => {
  const pages = ["docs/ceilings.md", "docs/mcp.md"];
  const examples = pages.flatMap((page) => ["js", "ts"].flatMap((kind) => examplesIn(page, kind)));
  const sources = [NOT_ANY, ...examples.map(({ code }) => code)];
  const files = Object.fromEntries(sources.map((code, at) => [`example-${at}.mts`, code]));
  const cwd = temporaryFolder({ ...files, "node_modules/.keep": "" });
  symlinkSync(resolve("."), join(cwd, "node_modules/daily-quota"));
  const sdks = "node_modules/@modelcontextprotocol";
  symlinkSync(resolve(sdks), join(cwd, sdks));

  const flags = ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext"];
  const tsc = resolve("node_modules/.bin/tsc");
  const { status, stdout } = spawnSync(tsc, [...flags, ...Object.keys(files)], { cwd });
  assert.deepEqual([sources.length, status, String(stdout)], [5, 0, ""]);
});
