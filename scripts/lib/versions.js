// The oldest Node and Rust that the manifests take. This file must load on any older Node.

import { readFileSync } from "node:fs";

const manifest = (name) => readFileSync(new URL(`../../${name}`, import.meta.url), "utf8");

const REQUIRED = {
  Node: [/"node": ">=(.+)"/.exec(manifest("package.json"))[1], "Get it from https://nodejs.org."],
  Rust: [
    /rust-version = "(.+)"/.exec(manifest("Cargo.toml"))[1],
    "Run `rustup update`, or get rustup from https://rustup.rs.",
  ],
};

/** Exits with one sentence, where an old tool would fail later and less clearly. */
export function requireVersion(tool, found) {
  const [least, mend] = REQUIRED[tool];
  if (found && found.localeCompare(least, "en", { numeric: true }) >= 0) return;
  const has = found ? `this is ${found}` : "there is none here";
  console.error(`daily-quota needs ${tool} ${least} or later, and ${has}. ${mend}`);
  process.exit(1);
}
