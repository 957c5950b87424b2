#!/usr/bin/env node
// Any failure exits 2. Claude Code lets a call through on exit 1, which is what Node would give.

import { enableCompileCache } from "node:module";
import { setFlagsFromString } from "node:v8";
import { requireCached } from "./cli/code-cache.js";

type Main = typeof import("./cli/main.js");

// By default V8 optimizes wasm so soon that it adds a fifth to a run on a small file, or to a
// hook in a long session.
setFlagsFromString("--wasm-tiering-budget=250000000");
// For the packages that stay outside the bundle.
enableCompileCache(`${import.meta.dirname}/.cache`);

const words = process.argv.slice(2);
const use = words.includes("--hook") ? "hook" : (words[0] ?? "").replace(/\W/g, "");

Promise.try(() => (requireCached(`${import.meta.dirname}/main.js`, use) as Main).main(words)).catch(
  (error) => {
    console.error(`daily-quota: ${error?.message}`);
    process.exitCode = 2;
  },
);
