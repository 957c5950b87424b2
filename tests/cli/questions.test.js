import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { history, report, tzdbVersion } from "daily-quota";
import { workspace } from "../support/cli.js";
import { KEY_A, KEY_B, leaf, NOW, organization, unknown, used } from "../support/fixtures.js";
import { jsonLines, response } from "../support/transcripts.js";

const settings = organization(
  { lab: leaf(), "\x1b[2Jspent": leaf({ limit: 0 }) },
  { [KEY_A]: leaf({ limit: 50 }), [KEY_B]: leaf() },
);
const later = used(1000, { at: "2026-06-10T18:00:00.001Z" });
const records = [used(85, { modelKeyId: KEY_A }), unknown(1), later];
const lineages = [[KEY_A]];
const files = {
  "organization.json": settings,
  "r.jsonl": jsonLines(records),
  "l.json": lineages,
  "projects/p/s.jsonl": jsonLines([response("a", 10)]),
};
const { run, text } = workspace(files);
const CONTEXT = `--lineages l.json --now ${NOW}`;
const INPUTS = `--records r.jsonl ${CONTEXT}`;
const json = async (...args) => JSON.parse((await run(...args)).stdout);

test("with --json, report and history print what the plug-in returns, without later records", async () => {
  const input = { settings, records, lineages, now: NOW, until: NOW };
  assert.deepEqual(await json(`report --json ${INPUTS}`), report(input));
  assert.deepEqual(await json(`history --json --days 3 ${INPUTS}`), history({ ...input, days: 3 }));
  const piped = await json(`report --json ${CONTEXT} --records -`, JSON.stringify(records));
  assert.deepEqual(piped, report(input));
});

test("report shows each quota's state, the notes and the revision, with no escape code", async () => {
  const { stdout } = await run(`report ${INPUTS}`);
  const revision = createHash("sha256").update(text()).digest("hex").slice(0, 12);
  assert.match(stdout, /lab +│ █{10}░░ │ +≥ 85 │ +15 │ 2026-06-11 05:00/);
  assert.match(stdout, /past 80% +│ of 100 │ 1 unknown turn │ America\/Chicago/);
  for (const words of [
    "orphaned",
    "own use of the account",
    "is a floor",
    "\\u001b[2J",
    revision,
  ]) {
    assert.ok(stdout.includes(words), words);
  }
  assert.ok(!stdout.includes("\x1b"));
});

test("history shows each day from its start in the quota's zone", async () => {
  const { stdout } = await run(`history --days 2 ${INPUTS}`);
  assert.match(
    stdout,
    /2026-06-09 05:00 │ ░{12} │ +0 │.*\n│ 2026-06-10 05:00 │ █+░+ │ +≥ 85 │ +1 │/,
  );
});

test("transcripts are the records of --account, and add to a file's", async () => {
  const counts = async (more) => (await json(`report --json ${INPUTS} ${more}`))[0].count;
  assert.equal(await counts("--claude-code"), 95);
  assert.equal(await counts("--claude-code . --account other"), 85);
});

test("a transcript line that cannot be read is named, and transcripts vouch for no key", async () => {
  const cut = workspace({ ...files, "projects/p/s.jsonl": '\n{"message":' });
  const { stderr } = await cut.run(`report --claude-code ${CONTEXT}`);
  assert.match(stderr, /s\.jsonl:2 cannot be read, and counts as an unknown turn\./);
  assert.match(
    (await run(`check --claude-code --key ${KEY_A} ${CONTEXT}`)).stderr,
    /needs --records/,
  );
});

test("check exits 0 when allowed, and 2 with the sentence when refused", async () => {
  const allowed = await run(`check ${INPUTS}`);
  assert.deepEqual([allowed.status, allowed.stderr], [0, ""]);
  assert.match(allowed.stdout, /^Allowed\. .* at least 85 of today's 100/);
  const uncovered = await run(`check --account other ${INPUTS}`);
  assert.equal(uncovered.stdout, 'Allowed: no quota covers account "other".\n');

  const refused = await run(`check --json --key ${KEY_A} ${INPUTS}`);
  const expected = { allowed: false, code: "quota_exceeded", message: refused.stderr.trim() };
  assert.deepEqual([refused.status, JSON.parse(refused.stdout)], [2, expected]);
});

test("any failure exits 2, naming the file and line, with no stack trace", async () => {
  const broken = workspace({
    ...files,
    "bad.jsonl": jsonLines([used(1), used("x")]),
    "nobody.json": [used(1, { account: undefined })],
    "leaf.json": organization({ lab: leaf({ timeZone: "PST" }) }),
    "cut.json": '{\n"launch":',
    "twice.json": [[KEY_A], [KEY_A]],
  });
  const failures = [
    ["--records bad.jsonl", /bad\.jsonl:2: records\[1\]\.input is "x"/],
    ["--records nobody.json", /nobody\.json has no record with an account/],
    ["--records gone.json", /gone\.json cannot be used: no such file/],
    ["--records projects", /projects cannot be used/],
    ["--records r.jsonl --records r.jsonl", /only once/],
    ["--claude-code=", /Expected a path/],
    ["--records -", /stdin is empty/],
    ["--org leaf.json", /leaf\.json:18: launch\.limits\.tokens\.daily\.lab\.timeZone is "PST"/],
    ["--org cut.json", /cut\.json:2 is not JSON/],
    ["--lineages twice.json", /twice\.json:6: lineages\[1\]\[0\]/],
    ["--claude-code gone", /holds no Claude Code transcripts/],
    ["--now yesterday", /now is "yesterday"/],
    ["--acount lab", /unknown option/],
  ];
  for (const [more, message] of failures) {
    const words = `${more.startsWith("--records") ? CONTEXT : INPUTS} ${more}`;
    const commands = ["check", "report"].map((name) => broken.run(`${name} ${words}`));
    for (const { status, stdout, stderr } of await Promise.all(commands)) {
      assert.deepEqual([status, stdout], [2, ""], more);
      assert.match(stderr, message);
      assert.doesNotMatch(stderr, /^\s+at /m);
    }
  }
});

test("--help has examples, and --version names the zone rules", async () => {
  assert.match((await run("--help")).stdout, /Examples:\n {2}daily-quota \w/);
  assert.match((await run("--version")).stdout, new RegExp(`^daily-quota \\d.*${tzdbVersion}`));
});

test("the tour shows a report, a launch allowed and a launch refused", () => {
  const output = execFileSync(process.execPath, ["examples/tour.js"], { encoding: "utf8" });
  assert.match(output, /█.*Allowed\..*Daily quota spent\./s);
});
