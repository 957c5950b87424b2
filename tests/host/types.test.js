import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

test("a host's options can be extended, and another plug-in needs no field of a budget", () => {
  const flags = "--ignoreConfig --noEmit --strict --exactOptionalPropertyTypes --skipLibCheck";
  const words = `${flags} --module nodenext tests/host/consumer.ts`.split(" ");
  const tsc = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", ...words]);
  assert.deepEqual([String(tsc.stdout), tsc.status], ["", 0]);
});
