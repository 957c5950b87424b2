// Each official client, and Vercel's `ai` over the same API, whole and streamed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogle } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { generateObject, generateText, isStepCount, jsonSchema, streamText } from "ai";
import { usageOf } from "daily-quota/usage";
import OpenAI from "openai";
import * as api from "./api.js";

globalThis.AI_SDK_LOG_WARNINGS = false;
const { options, answer } = await api.mockApi();
const anthropic = new Anthropic(options);
const openai = new OpenAI(options);
const google = new GoogleGenAI({
  apiKey: options.apiKey,
  vertexai: false,
  httpOptions: { baseUrl: options.baseURL },
});
const messages = [{ role: "user", content: "Hi" }];
const BAD = { code: "bad-record" };
const used = (input, output, cacheWrite, cacheRead, model, cost) => ({
  ...{ input, output, cacheWrite, cacheRead },
  ...{ model, cost, estimated: false },
});
const search = (id, type) => ({
  id,
  type: "web_search_call",
  status: "completed",
  action: { type, query: "q", url: "https://example.com" },
});

const APIS = {
  "Anthropic Messages": {
    ask: (stream) => anthropic.messages.create({ model: "m", max_tokens: 9, messages, stream }),
    final: () =>
      anthropic.beta.messages.stream({ model: "m", max_tokens: 9, messages }).finalMessage(),
    model: createAnthropic(options)("claude-sonnet-4-5"),
    events: api.messageEvents,
    reply: api.message({
      input_tokens: 100,
      output_tokens: 200,
      cache_creation_input_tokens: 3000,
      cache_read_input_tokens: 40_000,
      cache_creation: { ephemeral_5m_input_tokens: 1000, ephemeral_1h_input_tokens: 2000 },
      server_tool_use: { web_search_requests: 2, web_fetch_requests: 5 },
    }),
    // 100 × 3 + 200 × 15 + 1,000 × 3.75 + 2,000 × 6 + 40,000 × 0.3 millionths, and two cents.
    expected: used(100, 200, 3000, 40_000, "claude-sonnet-4-5-20250929", 0.05105),
  },
  "OpenAI Chat Completions": {
    ask: (stream) => openai.chat.completions.create({ model: "m", messages, stream }),
    final: () => openai.chat.completions.stream({ model: "m", messages }).finalChatCompletion(),
    model: createOpenAI(options).chat("gpt-5"),
    events: api.completionChunks,
    endsWhole: true,
    reply: api.completion({
      prompt_tokens: 4500,
      completion_tokens: 500,
      total_tokens: 5000,
      prompt_tokens_details: { cached_tokens: 4000 },
      completion_tokens_details: { reasoning_tokens: 300 },
    }),
    // 500 × 1.25 + 500 × 10 + 4,000 × 0.125
    expected: used(500, 500, 0, 4000, "gpt-5-2025-08-07", 0.006125),
  },
  "OpenAI Responses": {
    ask: (stream) => openai.responses.create({ model: "m", input: "Hi", stream }),
    final: () => openai.responses.stream({ model: "m", input: "Hi" }).finalResponse(),
    model: createOpenAI(options).responses("gpt-6-sol"),
    events: api.responseEvents,
    endsWhole: true,
    reply: api.response(
      {
        input_tokens: 4500,
        output_tokens: 500,
        total_tokens: 5000,
        input_tokens_details: { cached_tokens: 3000, cache_write_tokens: 1000 },
        output_tokens_details: { reasoning_tokens: 300 },
      },
      {
        model: "gpt-6-sol",
        service_tier: "flex",
        output: [search("ws_1", "search"), search("ws_2", "open_page")],
      },
    ),
    // Half of 500 × 2 + 500 × 10 + 1,000 × 2.5 + 3,000 × 0.2, and a cent.
    expected: used(500, 500, 1000, 3000, "gpt-6-sol", 0.01455),
  },
  Gemini: {
    ask: (stream) =>
      google.models[stream ? "generateContentStream" : "generateContent"]({
        model: "m",
        contents: "Hi",
      }),
    model: createGoogle(options)("gemini-2.5-flash"),
    events: api.contentChunks,
    endsWhole: true,
    reply: api.content(
      {
        promptTokenCount: 4000,
        cachedContentTokenCount: 3000,
        toolUsePromptTokenCount: 500,
        candidatesTokenCount: 200,
        thoughtsTokenCount: 300,
        totalTokenCount: 5000,
        promptTokensDetails: [{ modality: "AUDIO", tokenCount: 1400 }],
        cacheTokensDetails: [{ modality: "AUDIO", tokenCount: 1000 }],
      },
      { groundingMetadata: { webSearchQueries: ["a", "b"] } },
    ),
    // 1,100 × 0.3 + 400 × 1 + 500 × 2.5 + 2,000 × 0.03 + 1,000 × 0.1, and one grounded prompt.
    expected: used(1500, 500, 0, 3000, "gemini-2.5-flash", 0.03714),
  },
};

for (const [title, each] of Object.entries(APIS)) {
  const { ask, final, model, events, endsWhole, reply, expected } = each;

  test(`${title}: a response, but not the promise of one`, async () => {
    answer(reply);
    const promise = ask(false);
    assert.throws(() => usageOf(promise), { ...BAD, message: /is a promise/ });
    assert.deepEqual(usageOf(await promise), expected);
  });

  test(`${title}: the end of a stream, and nothing before it`, async () => {
    answer(events(reply), events(reply));
    const stream = await ask(true);
    assert.throws(() => usageOf(stream), { ...BAD, message: /is a stream/ });
    const parts = await Array.fromAsync(stream);
    assert.equal(parts.length, events(reply).length);
    if (endsWhole) assert.deepEqual(usageOf(parts.pop()), expected);
    for (const part of parts) {
      for (const inner of [part, part.message, part.response]) {
        assert.throws(() => usageOf(inner), BAD);
      }
    }
    if (final) assert.deepEqual(usageOf(await final()), expected);
  });

  test(`${title} through ai: a result, a step and a stream`, async () => {
    answer(reply, events(reply));
    const result = await generateText({ model, messages });
    assert.deepEqual([usageOf(result), usageOf(result.steps[0])], [expected, expected]);

    const ended = Promise.withResolvers();
    const stream = streamText({ model, messages, onEnd: ended.resolve });
    assert.throws(() => usageOf(stream), { ...BAD, message: /await result\.steps/ });
    assert.deepEqual(usageOf(await stream.steps), expected);
    assert.deepEqual(usageOf(await ended.promise), expected);
    // A sum of steps has the amounts, and none of the detail that changes their price.
    const sum = usageOf(await stream.usage, { model: expected.model });
    assert.deepEqual({ ...sum, cost: expected.cost }, expected);
  });
}

test("ai: a response without usage is not zero", async () => {
  for (const [title, reply] of [
    ["OpenAI Chat Completions", api.completion(undefined)],
    ["OpenAI Chat Completions", api.completion({})],
    ["Gemini", api.content(undefined)],
    ["Gemini", api.content({})],
  ]) {
    answer(reply);
    const result = await generateText({ model: APIS[title].model, messages });
    assert.throws(() => usageOf(result), { ...BAD, path: /^response\.steps\[0\]\.usage/ });
  }
});

test("ai: each step has its own model, and its own prompt sets its tier", async () => {
  const usage = { input_tokens: 150_000, output_tokens: 1000 };
  const call = (id) => ({
    content: [{ type: "tool_use", id, name: "look", input: {} }],
    stop_reason: "tool_use",
  });
  answer(
    api.message(usage, call("a")),
    api.message(usage, call("b")),
    api.message(usage, { model: "claude-haiku-4-5" }),
  );
  const result = await generateText({
    model: APIS["Anthropic Messages"].model,
    messages,
    tools: { look: { inputSchema: jsonSchema({ type: "object" }), execute: () => "seen" } },
    stopWhen: isStepCount(5),
  });
  // Twice 150,000 × 3 + 1,000 × 15, then 150,000 × 1 + 1,000 × 5.
  assert.deepEqual(usageOf(result), used(450_000, 3000, 0, 0, "claude-haiku-4-5", 1.085));
});

test("ai: an advisor counts, though ai's own sum leaves it out", async () => {
  const counts = { input_tokens: 1000, output_tokens: 100 };
  const iterations = [
    { type: "message", ...counts },
    { type: "advisor_message", model: "claude-opus-4-5", ...counts, cache_read_input_tokens: 2000 },
  ];
  const reply = api.message({ ...counts, iterations });
  const { model } = APIS["Anthropic Messages"];
  const expected = used(2000, 200, 0, 2000, reply.model, 0.013);
  answer(reply, api.messageEvents(reply));
  assert.deepEqual(usageOf(await generateText({ model, messages })), expected);
  assert.deepEqual(usageOf(await streamText({ model, messages }).steps), expected);
});

test("ai: an object's result has no steps", async () => {
  const usage = APIS.Gemini.reply.usageMetadata;
  answer(api.content(usage, { content: { role: "model", parts: [{ text: "{}" }] } }));
  const schema = jsonSchema({ type: "object" });
  const result = await generateObject({ model: APIS.Gemini.model, messages, schema });
  assert.deepEqual(usageOf(result), { ...APIS.Gemini.expected, cost: 0.00214 });
});

test("Gemini: the last of several automatic calls does not pass for all of them", async () => {
  const usage = { promptTokenCount: 1000 };
  const tool = {
    tool: async () => ({ functionDeclarations: [{ name: "look" }] }),
    callTool: async () => [{ functionResponse: { name: "look", response: {} } }],
  };
  const ask = () =>
    google.models.generateContent({ model: "m", contents: "Hi", config: { tools: [tool] } });
  const call = { content: { role: "model", parts: [{ functionCall: { name: "look" } }] } };
  answer(api.content(usage), api.content(usage, call), api.content(usage));
  assert.equal(usageOf(await ask()).input, 1000);
  const last = await ask();
  assert.throws(() => usageOf(last), { ...BAD, message: /automaticFunctionCalling/ });
});

test("Gemini: an interaction", async () => {
  const usage = {
    total_input_tokens: 4000,
    total_cached_tokens: 3000,
    total_tool_use_tokens: 500,
    total_output_tokens: 200,
    total_thought_tokens: 300,
    input_tokens_by_modality: [{ modality: "audio", tokens: 1400 }],
    cached_tokens_by_modality: [{ modality: "audio", tokens: 1000 }],
    grounding_tool_count: [{ type: "google_search", count: 2 }],
  };
  answer({ id: "i", status: "completed", model: "gemini-2.5-flash", steps: [], usage });
  const interaction = await google.interactions.create({ model: "m", input: "Hi" });
  assert.deepEqual(usageOf(interaction), APIS.Gemini.expected);
});
