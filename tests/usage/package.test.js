import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

test("the types take each client's response", () => {
  const flags = "--ignoreConfig --noEmit --strict --exactOptionalPropertyTypes --skipLibCheck";
  const command = `${flags} --module nodenext --types node tests/usage/consumer.ts`;
  const tsc = spawnSync(process.execPath, [
    "node_modules/typescript/bin/tsc",
    ...command.split(" "),
  ]);
  assert.deepEqual([String(tsc.stdout), tsc.status], ["", 0]);
});

test("only this entry loads the price list, and it never fetches", () => {
  const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
  const others = Object.keys(exports).filter((entry) => /^\.(\/(?!usage$)[\w-]+)?$/.test(entry));
  const script = `
    import { registerHooks } from "node:module";
    registerHooks({
      resolve(name, context, next) {
        if (name === "@pydantic/genai-prices") console.log("list");
        return next(name, context);
      },
    });
    globalThis.fetch = async () => console.log("fetch");
    for (const entry of ${JSON.stringify(others)}) await import("daily-quota" + entry.slice(1));
    console.log("others");
    const { usageOf } = await import("daily-quota/usage");
    usageOf({ model: "unlisted", usage: { input_tokens: 1, output_tokens: 1 } });`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", script]);
  assert.ok(others.length > 4);
  assert.match(String(printed), /^others\n(list\n)+$/);
});
