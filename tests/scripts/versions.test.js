import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "../support/folder.js";

/** The build, with `programs` as all that is on the path. Each case ends before it changes pkg/. */
function build(programs, flags = []) {
  const PATH = temporaryFolder(programs);
  for (const name of Object.keys(programs)) chmodSync(join(PATH, name), 0o755);
  const options = { env: { PATH }, encoding: "utf8" };
  const { status, stderr } = spawnSync(process.execPath, [...flags, "scripts/build.js"], options);
  assert.equal(status, 1);
  return stderr;
}

const rust = (version) => ({ rustc: `#!/bin/sh\necho "rustc ${version} (0 2026-01-01)"` });

test("an older Node is told in one sentence", () => {
  const older = 'Object.defineProperty(process.versions, "node", { value: "20.20.2" })';
  const said = build({}, ["--import", `data:text/javascript,${older}`]);
  assert.match(said, /^daily-quota needs Node 26 or later, and this is 20\.20\.2\..*\n$/);
});

test("an older Rust, or none, is told in one sentence", () => {
  assert.match(build(rust("1.99.0")), /^daily-quota needs Rust 1\.100 .* this is 1\.99\.0\..*\n$/);
  assert.match(build({}), /^daily-quota needs Rust 1\.100 or later, and there is none here\./);
});

test("a step that fails shows all that its tool printed", () => {
  const rustup = "#!/bin/sh\necho downloading; echo no network >&2; exit 3";
  const said = build({ ...rust("1.100.0"), rustup });
  for (const line of [/^downloading$/m, /^no network$/m, /^failed: rustup target add/m]) {
    assert.match(said, line);
  }
});
