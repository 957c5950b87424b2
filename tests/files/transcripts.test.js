import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readClaudeCode } from "daily-quota/claude-code";
import { readTranscripts } from "daily-quota/files";
import { DAY_START, NOW } from "../support/fixtures.js";
import { temporaryFolder } from "../support/folder.js";
import { inPieces, jsonLines, response, usage } from "../support/transcripts.js";

process.env.HOME = temporaryFolder();
process.env.CLAUDE_CONFIG_DIR = process.env.HOME;

const MODIFIED = "2026-06-10T19:00:00.000Z";
const account = "lab";

/** Reads files whole and byte by byte, which must agree. */
async function read(...files) {
  const inSizes = [1 << 20, 1].map((size) => {
    const sources = files.map((content, index) => ({
      name: `${index}.jsonl`,
      lastModified: Date.parse(MODIFIED),
      chunks: inPieces(Array.isArray(content) ? jsonLines(content) : content, size),
    }));
    return readTranscripts(sources, { account });
  });
  const [whole, split] = await Promise.all(inSizes);
  assert.deepEqual(split, whole);
  return whole;
}

const outputs = async (...files) => (await read(...files)).map(({ output }) => output ?? "unknown");

test("output growing 9, 9, 159 over three lines counts 159 once", async () => {
  const cached = { input_tokens: 1, cache_creation_input_tokens: 2, cache_read_input_tokens: 3 };
  const lines = [9, 9, 159].map((output) =>
    response("a", usage(output, cached), { requestId: "r" }),
  );
  const amounts = { input: 1, output: 159, cacheWrite: 2, cacheRead: 3 };
  assert.deepEqual(await read(lines), [{ turn: "a", at: NOW, account, ...amounts }]);
});

test("repeats without a requestId count once across files, at the earliest time", async () => {
  const early = response("a", 5, { timestamp: DAY_START });
  const records = await read([response("a", 5)], [early, response("a", 5)]);
  assert.deepEqual(
    records.map(({ at }) => at),
    [DAY_START],
  );
});

test("a sidechain's replay does not count, and a subagent's own response does", async () => {
  const sidechain = [response("a", 900), response("b", 7)].map((line) => ({
    ...line,
    isSidechain: true,
  }));
  assert.deepEqual(await outputs(sidechain, [response("a", 5)]), [5, 7]);
  assert.deepEqual(await outputs([response("a", 5)], sidechain), [5, 7]);
});

test("a progress line counts, and does not hide the subagent's finished response", async () => {
  const progress = { type: "progress", isSidechain: false, data: { message: response("a", 9) } };
  assert.deepEqual(await outputs([progress]), [9]);
  assert.deepEqual(await outputs([progress], [response("a", 159, { isSidechain: true })]), [159]);
});

test("advisor iterations count, and other iterations and tool results do not", async () => {
  const iterations = [usage(5, { type: "message" }), usage(20, { type: "advisor_message" })];
  const toolResult = { type: "user", message: "done", toolUseResult: { usage: usage(1000) } };
  assert.deepEqual(await outputs([response("a", usage(5, { iterations })), toolResult]), [25]);
});

test("lines with no id each count", async () => {
  for (const id of [undefined, ""]) {
    assert.deepEqual(await outputs([response(id, 5), response(id, 5)]), [5, 5]);
  }
});

test("a line's own usage counts, whatever else it carries", async () => {
  assert.deepEqual(await outputs([response("a", 5, { data: { message: {} } })]), [5]);
});

test("an unknown turn is named by its own file and line", async () => {
  const turns = (await read(["", "{"], ["{"])).map(({ launch, turn }) => `${launch}:${turn}`);
  assert.deepEqual(turns, ["0.jsonl:2", "1.jsonl:1"]);
});

test("a line cut off anywhere is an unknown turn at the file's modification time", async () => {
  const line = JSON.stringify({ parentUuid: "é", ...response("b", 5) });
  const turn = { known: false, at: MODIFIED, account, launch: "0.jsonl", turn: 2 };
  for (let end = 1; end < line.length; end++) {
    const [, ...rest] = await read(jsonLines([response("a", 1)]) + line.slice(0, end));
    assert.deepEqual(rest, [turn]);
  }
});

test("usage that makes no sense is an unknown turn, and the lines after it still count", async () => {
  const advisor = usage(Number.MAX_SAFE_INTEGER, { type: "advisor_message" });
  for (const bad of [
    response("b", usage("5")),
    response("b", usage(-1)),
    response("b", usage(1, { cache_read_input_tokens: 0.5 })),
    response("b", usage(1, { iterations: [advisor] })),
    response("b", "lots"),
    response("b", 5, { timestamp: "2026-06-10 18:00" }),
    '{"type":"assistant","message":{"content":[{"type":"text"}',
    '{"parentUuid":"cut',
  ]) {
    assert.deepEqual(await outputs([bad, response("a", 1)]), [1, "unknown"]);
  }
});

test("lines that hold no usage are no turns", async () => {
  const lines = [
    "",
    "  ",
    "plain text",
    { type: "summary" },
    response("a", null),
    '{"type":"user","message":"cut',
  ];
  assert.deepEqual(await read(lines), []);
});

test("a BOM, any line ending and no final newline read like a clean file, and UTF-16 is refused", async () => {
  const clean = jsonLines([response("a", 1), response("b", 2)]);
  const saved = [
    `\ufeff${clean}`,
    clean.trim(),
    ...["\r\n", "\r"].map((end) => clean.replaceAll("\n", end)),
  ];
  for (const text of saved) assert.deepEqual(await outputs(text), [1, 2]);
  await assert.rejects(read(Buffer.from(`\ufeff${clean}`, "utf16le")), { code: "bad-file" });
});

test("a line past the limit is refused", async () => {
  const chunks = Array(129).fill(Buffer.alloc(1 << 20, "x"));
  const reading = readTranscripts([{ name: "a.jsonl", lastModified: 0, chunks }], { account });
  await assert.rejects(reading, { code: "too-large", path: "a.jsonl:1" });
});

const found = async (options) =>
  (await readClaudeCode({ account, ...options })).map(({ turn }) => turn);

test("transcripts are found at any depth, in the named folders or in both default ones", async () => {
  const home = temporaryFolder({
    ".claude/projects/p/s/subagents/a.jsonl": jsonLines([response("a", 1)]),
    ".claude/history.jsonl": jsonLines([response("outside", 1)]),
    ".config/claude/projects/b.jsonl": jsonLines([response("b", 1)]),
    ".config/claude/projects/c.txt": jsonLines([response("c", 1)]),
  });
  Object.assign(process.env, { HOME: home, CLAUDE_CONFIG_DIR: "" });
  assert.deepEqual(await found(), ["a", "b"]);
  process.env.CLAUDE_CONFIG_DIR = `${home}/.claude`;
  assert.deepEqual(await found(), ["a"]);
  assert.deepEqual(await found({ directory: `${home}/.claude, ${home}/.config/claude` }), [
    "a",
    "b",
  ]);
  assert.deepEqual(await found({ directory: `${home}/.config/claude/projects` }), ["b"]);

  const empty = temporaryFolder({ "projects/notes.txt": "" });
  for (const directory of [empty, `${home}/.claude,${home}/gone`]) {
    await assert.rejects(found({ directory }), { code: "bad-records" });
  }
});

test("files last changed before the period are not opened", async () => {
  const directory = temporaryFolder({
    "projects/old.jsonl": jsonLines([response("old", 1)]),
    "projects/new.jsonl": jsonLines([response("new", 1)]),
  });
  utimesSync(join(directory, "projects/old.jsonl"), 0, new Date("2026-06-09"));
  utimesSync(join(directory, "projects/new.jsonl"), 0, new Date(DAY_START));
  assert.deepEqual(await found({ directory, changedSince: DAY_START }), ["new"]);
});
