import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { CLI, workspace } from "../support/cli.js";
import { examplesIn } from "../support/docs.js";
import { jsonLines, response } from "../support/transcripts.js";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
/** Their examples need another host, and run in tests/hosts. */
const FOR_OTHER_HOSTS = ["docs/component.md", "docs/loading.md"];

/** A shell in a new home, where Claude Code has just used 160 tokens. */
function shell() {
  const timestamp = new Date().toISOString();
  const { folder, env } = workspace({
    "projects/p/s.jsonl": jsonLines([response("a", 160, { timestamp })]),
  });
  return (command) =>
    execFileSync("sh", ["-c", command.replace("daily-quota", `"${CLI}"`)], {
      cwd: folder,
      env,
      encoding: "utf8",
    });
}

function anchorsIn(page) {
  const headings = readFileSync(page, "utf8")
    .toLowerCase()
    .matchAll(/^#+ (.*)/gm);
  return Array.from(headings, ([, title]) => title.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

for (const page of PAGES) {
  test(`${page}: its examples run, and its links lead somewhere`, () => {
    for (const { code, printed } of FOR_OTHER_HOSTS.includes(page) ? [] : examplesIn(page, "js")) {
      const output = execFileSync(process.execPath, ["--input-type=module", "-e", code]);
      assert.equal(String(output).trim(), printed);
    }
    for (const { code } of examplesIn(page, "console")) {
      const run = shell();
      const outputs = [...code.matchAll(/^\$ (.*)/gm)].map(([, command]) => run(command));
      assert.match(outputs.join(""), /\b160 │/);
    }
    const links = readFileSync(page, "utf8").matchAll(/]\(([^)#:]*)(?:#([^)]+))?\)/g);
    for (const [link, target, anchor] of links) {
      const file = target ? join(dirname(page), target) : page;
      assert.ok(existsSync(file) && (!anchor || anchorsIn(file).includes(anchor)), link);
    }
  });
}
