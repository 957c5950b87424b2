#!/usr/bin/env node
// Any failure exits 2. Claude Code lets a call through on exit 1, which is what Node would give.

import("./cli/main.js")
  .then(({ main }) => main(process.argv))
  .catch((error) => {
    console.error(`daily-quota: ${error?.message}`);
    process.exitCode = 2;
  });
