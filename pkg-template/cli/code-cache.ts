// Runs a bundle with the bytecode that an earlier run compiled. Node's own compile cache holds only
// a file's top level, so with it each function would be compiled anew.

import {
  mkdirSync,
  mkdtempDisposableSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

/** Runs that have the same `use` call the same functions, and share their bytecode. */
export function requireCached(filename: string, use: string): unknown {
  // V8 knows a source only by its length.
  const name = [process.version, statSync(filename).mtimeMs, use].join("-");
  // Beside the code, and not in a shared temporary folder where another user could plant bytecode.
  const cache = join(dirname(filename), ".cache", name);
  const cachedData = read(cache);
  const source = readFileSync(filename, "utf8");
  const script = new Script(`(function (exports, require, __filename, __dirname) {${source}\n})`, {
    filename,
    cachedData,
  });
  if (!cachedData || script.cachedDataRejected) {
    // A run that fails has not called the usual functions.
    process.on("exit", (code) => code === 0 && keep(cache, script));
  }
  const exported = {};
  script.runInThisContext()(exported, require, filename, dirname(filename));
  return exported;
}

function read(cache: string): Buffer | undefined {
  try {
    return readFileSync(cache);
  } catch {
    return undefined;
  }
}

/** V8 trusts the bytes, so the file appears whole or not at all. */
function keep(cache: string, script: Script): void {
  try {
    mkdirSync(dirname(cache), { recursive: true, mode: 0o755 });
    using draft = mkdtempDisposableSync(`${cache}-`);
    const file = join(draft.path, "new");
    writeFileSync(file, script.createCachedData(), { flush: true, mode: 0o644 });
    renameSync(file, cache);
  } catch {
    // A package that cannot be written to only starts more slowly.
  }
}
