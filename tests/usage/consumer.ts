// Compiled, never run: each client's own types fit with no cast.

import type Anthropic from "@anthropic-ai/sdk";
import type { GoogleGenAI } from "@google/genai";
import { generateText, type LanguageModel, streamText } from "ai";
import type { UsageRecord } from "daily-quota";
import { usageOf } from "daily-quota/usage";
import type OpenAI from "openai";

declare const anthropic: Anthropic;
declare const openai: OpenAI;
declare const google: GoogleGenAI;
declare const model: LanguageModel;
const request = { model: "m", max_tokens: 9, messages: [] };

usageOf(await anthropic.messages.create(request));
usageOf(await anthropic.beta.messages.stream(request).finalMessage());
usageOf(await openai.chat.completions.create(request));
usageOf(await openai.responses.create({ model: "m" }));
for await (const chunk of await openai.chat.completions.create({ ...request, stream: true })) {
  if (chunk.usage) usageOf(chunk);
}
for await (const event of await openai.responses.create({ model: "m", stream: true })) {
  if (event.type === "response.completed") usageOf(event);
}
usageOf(await google.models.generateContent({ model: "m", contents: "Hi" }));
usageOf(await google.interactions.create({ model: "m", input: "Hi" }));

const stream = streamText({
  model,
  prompt: "Hi",
  onStepEnd: (step) => void usageOf(step),
  onEnd: (end) => void usageOf(end),
});
usageOf(await stream.steps);
usageOf(await stream.usage, { model: "m" });
const result = await generateText({ model, prompt: "Hi" });
export const record: UsageRecord = { at: new Date(), account: "lab", ...usageOf(result) };

// @ts-expect-error: not awaited
usageOf(anthropic.messages.create(request));
// @ts-expect-error: still streaming
usageOf(stream);
// @ts-expect-error: a price is missing
usageOf(result, { prices: { m: { input: 1, output: 1 } } });
// @ts-expect-error: a number, and not `any`
usageOf(result).cost satisfies string;
