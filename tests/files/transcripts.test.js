import assert from "node:assert/strict";
import { test } from "node:test";
import { readTranscripts, transcriptsAmong } from "daily-quota/files";
import { DAY_START, NOW } from "../support/fixtures.js";
import { costState, inPieces, jsonLines, MODEL, response, usage } from "../support/transcripts.js";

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
  const priced = { model: MODEL, cost: 0.0023964, estimated: false };
  assert.deepEqual(await read(lines), [{ turn: "a", at: NOW, account, ...amounts, ...priced }]);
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
    response("b", usage("5.5")),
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

test("a BOM, any line ending and UTF-16 and no final newline read like a clean file", async () => {
  const clean = jsonLines([response("a", 1), response("b", 2)]);
  const saved = [
    `\ufeff${clean}`,
    clean.trim(),
    Buffer.from(`\ufeff${clean}`, "utf16le"),
    Buffer.from(`\ufeff${clean}`, "utf16le").swap16(),
    ...["\r\n", "\r"].map((end) => clean.replaceAll("\n", end)),
  ];
  for (const text of saved) assert.deepEqual(await outputs(text), [1, 2]);
  await assert.rejects(read(Buffer.from(clean, "utf16le")), { code: "bad-file" });
});

test("a line past the limit is refused", async () => {
  const chunks = Array(129).fill(Buffer.alloc(1 << 20, "x"));
  const reading = readTranscripts([{ name: "a.jsonl", lastModified: 0, chunks }], { account });
  await assert.rejects(reading, { code: "too-large", path: "a.jsonl:1" });
});

test("any view of bytes is a chunk", async () => {
  const { buffer } = new TextEncoder().encode(`..${jsonLines([response("a", 7)]).padEnd(400)}..`);
  for (const chunk of [new DataView(buffer, 2, 400), new Uint16Array(buffer, 2, 200)]) {
    const files = [{ name: "a.jsonl", lastModified: 0, chunks: [chunk] }];
    assert.equal((await readTranscripts(files, { account }))[0].output, 7);
  }
});

const costs = async (...lines) => (await read(lines)).map(({ cost }) => cost);

test("one-hour cache writes and web searches are priced", async () => {
  const cache_creation = { ephemeral_1h_input_tokens: 1000, ephemeral_5m_input_tokens: 1000 };
  const writes = usage(0, { cache_creation_input_tokens: 2000, cache_creation });
  const searches = usage(0, { server_tool_use: { web_search_requests: 3 } });
  assert.deepEqual(await costs(response("a", writes), response("b", searches)), [0.00975, 0.03]);
});

test("an advisor is priced as its own model", async () => {
  const advisor = usage(1000, { type: "advisor_message", model: "claude-opus-4-5" });
  const records = await read([response("a", usage(1000, { iterations: [advisor] }))]);
  assert.deepEqual(
    records.map(({ model, cost }) => `${model} ${cost}`),
    ["claude-opus-4-5 0.025", `${MODEL} 0.015`],
  );
});

test("Claude Code's own total wins where it is higher, and only there", async () => {
  const run = (dollars) => costs(response("a", 1000), costState(1000, { totalCostUSD: dollars }));
  assert.deepEqual(await run(0.02), [0.015, 0.005]);
  assert.deepEqual(await run(0.01), [0.015]);
  assert.deepEqual(await run("0.02"), [0.015, 0.005]);
});

test("a remainder is not priced as one long prompt", async () => {
  const modelUsage = { [MODEL]: { inputTokens: 1e6, outputTokens: 1000 } };
  assert.deepEqual(await costs(response("a", 1000), costState(0, { modelUsage })), [0.015, 3]);
});

test("an unlisted model is estimated, unless it is given a price", async () => {
  const line = response("a", 1000);
  line.message.model = "claude-opus-99";
  const files = [{ name: "a.jsonl", lastModified: 0, chunks: [Buffer.from(jsonLines([line]))] }];
  const [guessed] = await readTranscripts(files, { account });
  assert.ok(guessed.estimated && guessed.cost > 0);
  const prices = { "claude-opus-99": { input: 0, output: 2, cacheWrite: 0, cacheRead: 0 } };
  const [own] = await readTranscripts(files, { account, prices });
  assert.deepEqual([own.cost, own.estimated], [0.002, false]);
});

test("of a picked folder's files, only those where Claude Code writes are transcripts", () => {
  const session = "local-agent-mode-sessions/org/me/local_1";
  for (const [counted, ...others] of [
    ["c/projects/p/s.jsonl", "c/history.jsonl", "c/backups/projects/p/s.jsonl", "c/projects/a.txt"],
    ["home/.claude/projects/p/s.jsonl", "home/notes.jsonl"],
    ["projects/p/s/subagents/a.jsonl"],
    ["one-project/s.jsonl"],
    [`${session}/.claude/projects/p/s.jsonl`, `${session}/audit.jsonl`],
    [undefined, ".claude/history.jsonl", ".claude/backups/projects/p/s.jsonl"],
  ]) {
    const files = [counted ?? [], others].flat().map((path) => ({ path }));
    assert.deepEqual(transcriptsAmong(files), counted ? [{ path: counted }] : []);
  }
});
