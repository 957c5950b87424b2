// Tells whose response this is.

import { QuotaError } from "../input/error.js";
import { readMessage } from "./anthropic.js";
import { objectAt, type Request, unfinished } from "./fields.js";
import { readContent, readInteraction } from "./gemini.js";
import { readCompletion, readResponse } from "./openai.js";
import { readStep, readSteps } from "./vercel.js";

/** The events that end a stream of OpenAI's Responses. Each holds the whole response. */
const LAST_EVENTS: unknown[] = ["response.completed", "response.incomplete", "response.failed"];

/** The requests that a response was billed for. The last is the one that answered. */
export function requestsOf(value: unknown, path: string): Request[] {
  if (Array.isArray(value)) return readSteps(value, path);
  const response = objectAt(value, path, "a model's response");
  // Before any other field is read: those of a stream of `ai` start to consume it.
  if ("textStream" in response || Symbol.asyncIterator in response) {
    const instead = "its final message, its last chunk or, with `ai`, `await result.steps`";
    throw new QuotaError("bad-record", path, `is a stream, expected ${instead}`);
  }
  if (LAST_EVENTS.includes(response.type)) {
    return wholeResponse(response.response, `${path}.response`);
  }
  if (
    typeof response.type === "string" &&
    /^(message_|content_block|response\.)/.test(response.type)
  ) {
    throw unfinished(path, "`await stream.finalMessage()` or `await stream.finalResponse()`");
  }
  return wholeResponse(response, path);
}

function wholeResponse(value: unknown, path: string): Request[] {
  const response = objectAt(value, path, "a model's response");
  if ("usageMetadata" in response || "candidates" in response) return [readContent(response, path)];
  if ("inputTokens" in response) return readStep({}, response, path, path);

  const field = response.totalUsage ? "totalUsage" : "usage";
  const counts = response[field];
  if (!counts && response.steps) return readSteps(response.steps, `${path}.steps`);
  const expected = response.choices
    ? "its token counts. A stream has them last, with `stream_options: { include_usage: true }`"
    : "the response's token counts";
  const usage = objectAt(counts, `${path}.${field}`, expected);

  if ("inputTokens" in usage) {
    if (response.steps) return readSteps(response.steps, `${path}.steps`);
    return readStep(response, usage, path, `${path}.${field}`);
  }
  if ("total_input_tokens" in usage) return [readInteraction(response, usage, path)];
  if ("prompt_tokens" in usage || response.choices) return [readCompletion(response, usage, path)];
  const isOpenAi = response.object === "response" || "input_tokens_details" in usage;
  return isOpenAi && response.type !== "message"
    ? [readResponse(response, usage, path)]
    : readMessage(response, usage, path);
}
