import assert from "node:assert/strict";
import { test } from "node:test";
import { report } from "daily-quota";
import { usageOf } from "daily-quota/usage";
import { completion, content, message, response } from "./api.js";

const counts = (input_tokens, output_tokens, rest) => ({ input_tokens, output_tokens, ...rest });
const turn = (type, ...rest) => ({ type, ...counts(...rest) });
const brief = ({ input, output, cacheWrite, cost }) => [input, output, cacheWrite, cost];
const withIterations = (top, ...iterations) => brief(usageOf(message({ ...top, iterations })));

test("a compaction is added to the top level, and a turn that it holds is not", () => {
  const [top, compaction] = [counts(1000, 100), turn("compaction", 2000, 200)];
  const expected = [3000, 300, 0, 0.0135];
  assert.deepEqual(withIterations(top, compaction), expected);
  assert.deepEqual(withIterations(top, compaction, turn("message", 1000, 100)), expected);
  assert.deepEqual(withIterations(top, compaction, turn("message", 10, 1)), expected);
});

test("the attempt before a fallback counts, at its own model's prices", () => {
  const attempt = turn("message", 1000, 10, { model: "claude-opus-4-5" });
  const fallback = turn("fallback_message", 1000, 100, { model: "claude-sonnet-4-5" });
  assert.deepEqual(withIterations(counts(1000, 100), attempt, fallback), [2000, 110, 0, 0.00975]);
});

test("two short turns are not one long prompt, and keep their one-hour writes", () => {
  const top = counts(300_000, 0, {
    cache_creation_input_tokens: 2000,
    cache_creation: { ephemeral_1h_input_tokens: 1500 },
  });
  const half = turn("message", 150_000, 0, { cache_creation_input_tokens: 1000 });
  assert.deepEqual(withIterations(top, half, half), [300_000, 0, 2000, 0.910875]);
});

test("cache writes that only the breakdown has are counted", () => {
  const cache_creation = { ephemeral_5m_input_tokens: 1000, ephemeral_1h_input_tokens: 1000 };
  const usage = counts(0, 0, { cache_creation_input_tokens: 0, cache_creation });
  assert.deepEqual(brief(usageOf(message(usage))), [0, 0, 2000, 0.00975]);
});

test("reasoning that a compatible server counts only in its total is output", () => {
  const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 510 };
  assert.equal(usageOf(completion(usage)).output, 410);
});

test("a prompt that Gemini blocked has input and no candidates", () => {
  const blocked = { modelVersion: "gemini-2.5-flash", usageMetadata: { promptTokenCount: 1000 } };
  assert.deepEqual(brief(usageOf(blocked)), [1000, 0, 0, 0.0003]);
});

test("a running count in a chunk is refused, and one after the last words is taken", () => {
  const chunk = (delta) =>
    completion(
      { prompt_tokens: 9, completion_tokens: 1 },
      { object: "chat.completion.chunk", choices: [{ delta, finish_reason: null }] },
    );
  assert.throws(() => usageOf(chunk({ content: "Hel" })), { code: "bad-record" });
  assert.equal(usageOf(chunk({ role: "assistant", content: "" })).output, 1);
});

test("what has no usage throws, and names the place", () => {
  for (const [value, path] of [
    ...[undefined, null, "text", 0, []].map((value) => [value, "response"]),
    [{}, "response.usage"],
    [new Error("429"), "response.usage"],
    [message(null), "response.usage"],
    [message({}), "response.usage.input_tokens"],
    [message({ input_tokens: 1 }), "response.usage.output_tokens"],
    [message(Promise.resolve()), "response.usage"],
    [completion(undefined), "response.usage"],
    [response(counts(0, 0), { status: "queued" }), "response"],
    [content(undefined), "response.usageMetadata"],
    [content({ trafficType: "ON_DEMAND" }), "response.usageMetadata.promptTokenCount"],
    [{ steps: [] }, "response.steps"],
    [[message(counts(1, 1))], "response[0].usage.inputTokens"],
    [Object.defineProperty({}, "usage", { get: () => assert.fail("no") }), "response"],
  ]) {
    assert.throws(() => usageOf(value), { name: "QuotaError", code: "bad-record", path });
  }
});

test("a bad amount throws, in every field that is counted", () => {
  const cache_creation = { ephemeral_5m_input_tokens: 1, ephemeral_1h_input_tokens: 1 };
  const cache = { cached_tokens: 1, cache_write_tokens: 1 };
  const samples = [
    message({
      ...counts(1, 1, { cache_creation_input_tokens: 2, cache_read_input_tokens: 1 }),
      cache_creation,
      server_tool_use: { web_search_requests: 1 },
      iterations: [turn("compaction", 1, 1)],
    }),
    { usage: { prompt_tokens: 9, completion_tokens: 1, prompt_tokens_details: cache } },
    { usage: counts(9, 1, { total_tokens: 10, input_tokens_details: cache }) },
    content({
      ...{ promptTokenCount: 9, cachedContentTokenCount: 1, toolUsePromptTokenCount: 1 },
      ...{ candidatesTokenCount: 1, thoughtsTokenCount: 1 },
    }),
    { inputTokens: 9, outputTokens: 1, inputTokenDetails: { cacheReadTokens: 1 } },
  ];
  const numbersIn = (parent) =>
    Object.entries(parent).flatMap(([field, value]) => {
      if (typeof value === "object") return numbersIn(value);
      return typeof value === "number" ? [[parent, field, value]] : [];
    });
  for (const sample of samples) {
    assert.ok(usageOf(sample).cost > 0);
    for (const [parent, field, good] of numbersIn(sample)) {
      for (const bad of [-1, 0.5, Number.NaN, Infinity, 2 ** 53, "1", 1n, true, {}]) {
        parent[field] = bad;
        assert.throws(() => usageOf(sample), { code: "bad-record", path: RegExp(`\\.${field}$`) });
      }
      parent[field] = good;
    }
  }
});

test("counts that contradict each other, or overflow, throw", () => {
  const prompt_tokens_details = { cached_tokens: 10 };
  const usage = { prompt_tokens: 9, completion_tokens: 1, prompt_tokens_details };
  assert.throws(() => usageOf(completion(usage)), /prompt_tokens is 9, expected at least the 10/);
  const huge = turn("compaction", Number.MAX_SAFE_INTEGER, 0);
  assert.throws(() => withIterations(counts(1, 1), huge), { code: "bad-record" });
});

test("the result spreads into a usage record", () => {
  const now = "2026-05-01T12:00:00Z";
  const lab = { limit: 9000, reset: "00:00", timeZone: "UTC", since: "2026-05-01T00:00:00Z" };
  const usage = counts(4500, 500, { input_tokens_details: { cached_tokens: 4000 } });
  const records = [{ at: now, account: "lab", ...usageOf(response(usage)) }];
  const settings = { launch: { limits: { tokens: { daily: { lab } } } } };
  assert.equal(report({ settings, records, now })[0].count, 5000);
});
