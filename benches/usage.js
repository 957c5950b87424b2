// The other side is the price list's own library, told the provider and the API in advance.

import assert from "node:assert/strict";
import { calcPrice, extractUsage, findProvider } from "@pydantic/genai-prices";
import { usageOf } from "daily-quota/usage";
import { completion, content, message, response } from "../tests/usage/api.js";
import { heading, race, ratioRow } from "./lib/measure.js";

const cached = { cached_tokens: 4000 };
const claude = message({
  input_tokens: 100,
  output_tokens: 200,
  cache_creation_input_tokens: 3000,
  cache_read_input_tokens: 40_000,
  cache_creation: { ephemeral_5m_input_tokens: 1000, ephemeral_1h_input_tokens: 2000 },
});
const chat = { prompt_tokens: 4500, completion_tokens: 500, prompt_tokens_details: cached };
const responses = { input_tokens: 4500, output_tokens: 500, input_tokens_details: cached };
const gemini = { promptTokenCount: 4500, cachedContentTokenCount: 4000, candidatesTokenCount: 500 };

function library(providerId, flavor) {
  const provider = findProvider({ providerId });
  return (reply) => {
    const { model, usage } = extractUsage(provider, reply, flavor);
    return calcPrice(usage, model, { providerId }).total_price;
  };
}

async function compare(work, ours, theirs) {
  assert.ok(Math.abs(ours().cost - theirs()) < 1e-9, work);
  ratioRow(work, await race(ours, theirs), 2);
}

heading("`usageOf`", "@pydantic/genai-prices");
for (const [work, reply, price] of [
  ["an Anthropic message", claude, library("anthropic")],
  ["an OpenAI completion", completion(chat), library("openai", "chat")],
  ["an OpenAI response", response(responses), library("openai", "responses")],
  ["a Gemini response", content(gemini), library("google")],
]) {
  await compare(
    work,
    () => usageOf(reply),
    () => price(reply),
  );
}

const price = library("anthropic");
const steps = Array.from({ length: 100 }, () => ({
  model: { provider: "anthropic.messages", modelId: claude.model },
  usage: { inputTokens: 43_100, outputTokens: 200, raw: claude.usage },
}));
await compare(
  "100 steps of `ai`",
  () => usageOf({ steps }),
  () => steps.reduce((sum, step) => sum + price({ model: claude.model, usage: step.usage.raw }), 0),
);
