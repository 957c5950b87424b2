import assert from "node:assert/strict";
import { test } from "node:test";
import { calcPrice, findProvider } from "@pydantic/genai-prices";
import { usageOf } from "daily-quota/usage";
import { completion, content, message } from "./api.js";

const AMOUNTS = { input_tokens: 1000, output_tokens: 200, cache_read_input_tokens: 30 };
const claude = (model, options, rest) =>
  usageOf(message({ ...AMOUNTS, ...rest }, { model }), options);
const chat = (model, rest) =>
  usageOf(completion({ prompt_tokens: 1000, completion_tokens: 200 }, { model, ...rest }));
const gemini = (model) =>
  usageOf(content({ promptTokenCount: 1000, candidatesTokenCount: 200 }, {}, model));
const PRICE = { input: 1, output: 10, cacheWrite: 100, cacheRead: 1000 };
const near = (ours, theirs, what) => assert.ok(Math.abs(ours - theirs) < 1e-9, what);

test("every listed model costs what the list says, in each tier and at each time", (t) => {
  t.mock.timers.enable({ apis: ["Date"] });
  const times = ["2025-01-01T00:29:59Z", "2026-03-13T00:00:00Z", "2027-01-01T02:00:00Z"];
  let compared = 0;
  for (const providerId of ["anthropic", "openai", "google", "deepseek", "x-ai", "mistral"]) {
    for (const { id } of findProvider({ providerId }).models) {
      if (findProvider({ modelId: id })?.id !== providerId) continue;
      for (const timestamp of times.map((time) => new Date(time))) {
        t.mock.timers.setTime(timestamp.getTime());
        for (const [prompt_tokens, service_tier] of [
          ...[[1000], [200_000], [200_001], [300_000]],
          ...[
            [1000, "flex"],
            [300_000, "priority"],
            [1000, "batch"],
          ],
        ]) {
          const theirs = calcPrice(
            {
              ...{ input_tokens: prompt_tokens, output_tokens: 70 },
              ...{ cache_read_tokens: 500, cache_write_tokens: 30 },
            },
            id,
            { timestamp, priceContext: service_tier && { service_tier, processing: service_tier } },
          );
          if (theirs?.model.id !== id || !theirs.input_price || !theirs.output_price) continue;
          const prompt_tokens_details = { cached_tokens: 500, cache_write_tokens: 30 };
          const usage = { prompt_tokens, completion_tokens: 70, prompt_tokens_details };
          const ours = usageOf(completion(usage, { model: id, service_tier }));
          const isListed =
            service_tier !== "priority" ||
            theirs.model.price_variants?.some(({ when }) => when.service_tier === "priority");
          assert.equal(ours.estimated, !isListed, id);
          if (!isListed) continue;
          near(ours.cost, theirs.total_price, `${id} ${service_tier} ${timestamp.toISOString()}`);
          compared++;
        }
      }
    }
  }
  assert.ok(compared > 2000, `${compared}`);
});

test("a platform's id, a context suffix and a date leave the model the same", () => {
  for (const [ask, listed, ...ids] of [
    [
      claude,
      "claude-sonnet-4-5",
      "claude-sonnet-4-5-20250929[1m]",
      "claude-sonnet-4-5@20250929",
      "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
      "arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-sonnet-4-5-20250929-v1:0",
      "anthropic/claude-sonnet-4.5",
      " Claude-Sonnet-4-5 ",
    ],
    [claude, "claude-opus-5-5", "claude-opus-5-5[1m]", "anthropic.claude-opus-5-5-v1"],
    [claude, "claude-3-5-sonnet", "claude-3-5-sonnet-v2@20241022", "claude-3-5-sonnet-latest"],
    [chat, "gpt-4o", "gpt-4o-2031-01-01", "openai/gpt-4o"],
    [gemini, "gemini-2.5-pro", "models/gemini-2.5-pro", "gemini-2.5-pro-preview-06-05"],
    [gemini, "gemini-2.0-flash", "publishers/google/models/gemini-2.0-flash-001"],
  ]) {
    for (const model of ids) assert.deepEqual(ask(model), { ...ask(listed), model });
    assert.equal(ask(listed).estimated, false);
  }
});

// A new release of the list may bring a newer or a dearer model.
test("an unlisted model is priced as its family's newest, else as its provider's dearest", () => {
  for (const [ask, standIn, ...ids] of [
    [claude, "claude-opus-5-5", "claude-opus-5-6", "claude-opus-4-10", "claude-opus-9[1m]"],
    [claude, "claude-sonnet-5-5", "claude-sonnet-4-55", "claude-sonnet-4-5-10"],
    [claude, "claude-sonnet-5-5", "us.anthropic.claude-sonnet-9-v1:0", "claude-sonnet-9-thinking"],
    [claude, "claude-opus-4-1", "claude-ballad-1", "claude-20", "mystery", "__proto__", undefined],
    [chat, "gpt-5.4-mini", "gpt-9-mini"],
    [chat, "o4-mini", "o9-mini"],
    [chat, "o1-pro", "gpt-5-nano-pro", "gpt-9-titan", "my-moderation", "whisper-1", "mystery"],
    [gemini, "gemini-3.1-pro-preview", "gemini-9-pro", "gemini-2.5-pro-max"],
    [gemini, "gemini-3.5-flash-lite", "gemini-3.8-flash-lite"],
    [gemini, "gemini-4-argon", "gemini-9-neon", "gemma-3-pro", "mystery"],
  ]) {
    for (const id of ids) {
      assert.deepEqual(ask(id), { ...ask(standIn), model: id ?? "unknown", estimated: true });
    }
  }
});

test("a model that only hosts list is estimated at a host's price", () => {
  for (const [model, providerId] of [
    ["llama-3.3-70b-versatile", "groq"],
    ["us.amazon.nova-pro-v1:0", "aws"],
  ]) {
    const theirs = calcPrice({ input_tokens: 1000, output_tokens: 200 }, model, { providerId });
    near(chat(model).cost, theirs.total_price, model);
    assert.equal(chat(model).estimated, true);
  }
});

test("a dearer service that the list has no price for is an estimate", () => {
  for (const [model, times] of Object.entries({ "claude-opus-4-6": 6, "claude-opus-5": 2 })) {
    const fast = claude(model, {}, { speed: "fast" });
    near(fast.cost, times * claude(model).cost, model);
    assert.equal(fast.estimated, true);
  }
  assert.equal(claude("claude-opus-4-6", {}, { service_tier: "priority" }).estimated, false);
  assert.equal(chat("gpt-5", { service_tier: "priority" }).estimated, false);
});

test("audio and images have their own prices", () => {
  const usage = {
    ...{ prompt_tokens: 1000, prompt_tokens_details: { audio_tokens: 600 } },
    ...{ completion_tokens: 200, completion_tokens_details: { audio_tokens: 100 } },
  };
  // 400 × 2.5 + 600 × 32 + 100 × 10 + 100 × 64
  assert.equal(usageOf(completion(usage, { model: "gpt-audio" })).cost, 0.0276);
  const candidatesTokensDetails = [{ modality: "IMAGE", tokenCount: 1000 }];
  const image = { promptTokenCount: 0, candidatesTokenCount: 1000, candidatesTokensDetails };
  assert.equal(usageOf(content(image, {}, "gemini-2.5-flash-image")).cost, 0.03);
});

test("the caller's prices win, under the exact id first and then under the model's name", () => {
  const prices = { "claude-opus-4-5": PRICE, "claude-opus-4-5-20990101": { ...PRICE, input: 2 } };
  const cost = (model) => claude(model, { prices }).cost;
  assert.equal(cost("eu.anthropic.claude-opus-4-5-20251101-v1:0"), 0.033);
  assert.equal(cost("claude-opus-4-5@20990101"), 0.034);
  assert.equal(cost("claude-opus-4-6"), claude("claude-opus-4-6").cost);
  prices["claude-opus-4-5"] = { input: 0, output: 0, cacheWrite: 0, cacheRead: 0 };
  assert.equal(cost("claude-opus-4-5"), 0);

  const named = claude("deployment", { model: "ours", prices: { ours: PRICE } });
  assert.deepEqual([named.model, named.cost, named.estimated], ["ours", 0.033, false]);
});

test("the caller's prices cover one-hour writes and searches", () => {
  const rest = {
    cache_creation: { ephemeral_1h_input_tokens: 10 },
    server_tool_use: { web_search_requests: 1 },
  };
  const cost = (m) => claude("m", { prices: { m } }, rest).cost;
  assert.equal(cost(PRICE), 0.044);
  assert.equal(cost({ ...PRICE, cacheWrite1h: 200, webSearches: 0 }), 0.035);
});

test("bad prices name the model and the field, even for a model that is not in use", () => {
  for (const [prices, message] of [
    ...[null, [], "x", new Map()].map((prices) => [prices, /: prices is /]),
    [{ m: 3 }, /prices\["m"\] is 3/],
    [{ m: { ...PRICE, cache_read: 1 } }, /prices\["m"\] has the field "cache_read"/],
    [{ m: { ...PRICE, webSearches: -1 } }, /prices\["m"\]\.webSearches is -1/],
    ...[undefined, null, -1, "3", Number.NaN, Infinity].map((cacheRead) => [
      { m: { ...PRICE, cacheRead } },
      /prices\["m"\]\.cacheRead is /,
    ]),
  ]) {
    assert.throws(() => claude("claude-opus-4-5", { prices }), { code: "bad-prices", message });
  }
});

test("bad options throw", () => {
  for (const options of [null, "gpt-5", { model: 5 }, { model: "" }, { price: {} }]) {
    assert.throws(() => claude("claude-opus-4-5", options), { code: "bad-call" });
  }
});
