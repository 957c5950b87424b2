// The real Claude Code against a mock of the API, with loopback as its only network.

import { execFile } from "node:child_process";
import { join, resolve } from "node:path";
import { suite, test } from "node:test";
import { promisify } from "node:util";
import { scenarios } from "./claude-code/scenarios.js";
import { consumer } from "./consumer.js";

const MODULES = join(consumer().folder, "node_modules");
const CLAUDE = resolve(
  `tests/hosts/node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`,
);

function isolated(...words) {
  const unshare = process.getuid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  const start = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath];
  const env = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin", MODULES, CLAUDE };
  return promisify(execFile)("unshare", [...unshare, ...start, ...words], { env });
}

suite("Claude Code", { concurrency: 2 }, () => {
  for (const name of Object.keys(scenarios)) {
    test(name, () => isolated("tests/hosts/claude-code/scenarios.js", name));
  }
});
