#!/usr/bin/env node
// Any failure exits 2. Claude Code lets a call through on exit 1, which is what Node would give.

import { enableCompileCache } from "node:module";

// Beside the code, and not in a shared temporary folder where another user could plant bytecode.
enableCompileCache(`${import.meta.dirname}/.cache`);

import("./cli/main.js")
  .then(({ main }) => main(process.argv.slice(2)))
  .catch((error) => {
    console.error(`daily-quota: ${error?.message}`);
    process.exitCode = 2;
  });
