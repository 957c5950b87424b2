// Vercel's `ai`. Each step is a request with its own model, and its own prompt to set the tier.

import { QuotaError } from "../input/error.js";
import { type Fields, isObject, unexpected } from "../input/given.js";
import { readAnthropicUsage } from "./anthropic.js";
import type { Billed } from "./cost.js";
import {
  count,
  countOrZero,
  details,
  list,
  name,
  objectAt,
  type Request,
  uncached,
} from "./fields.js";
import { readGeminiUsage, searchesOf } from "./gemini.js";
import { CHAT, isSearch, readOpenAiUsage } from "./openai.js";

export function readSteps(steps: unknown, path: string): Request[] {
  if (!Array.isArray(steps) || steps.length === 0) {
    throw unexpected("bad-record", path, steps, "one or more steps of a result of `ai`");
  }
  return Array.from(steps).flatMap((each, index) => {
    const step = objectAt(each, `${path}[${index}]`);
    return readStep(step, step.usage, `${path}[${index}]`, `${path}[${index}].usage`);
  });
}

export function readStep(
  step: Fields,
  counts: unknown,
  path: string,
  usagePath: string,
): Request[] {
  const usage = objectAt(counts, usagePath, "the step's token counts");
  const asked = isObject(step.model) ? step.model : { modelId: step.model };
  const model =
    name(details(step, "response", path), "modelId", `${path}.response`) ??
    name(asked, "modelId", `${path}.model`);
  const common = readCommonUsage(usage, usagePath);

  // The provider's own counts tell more: advisors, one-hour cache writes, audio and images.
  const [raw, rawPath] = [details(usage, "raw", usagePath), `${usagePath}.raw`];
  if ("cache_creation" in raw || "iterations" in raw || "server_tool_use" in raw) {
    // In a stream, the last event's nulls overwrite the first event's counts.
    const whole = {
      ...raw,
      input_tokens: raw.input_tokens ?? common.input,
      cache_creation_input_tokens: raw.cache_creation_input_tokens ?? common.cacheWrite,
      cache_read_input_tokens: raw.cache_read_input_tokens ?? common.cacheRead,
    };
    return readAnthropicUsage(whole, model, rawPath);
  }
  const byProvider = details(step, "providerMetadata", path);
  const asProvider = name(asked, "provider", `${path}.model`) ?? Object.keys(byProvider)[0] ?? "";
  const [provider = ""] = asProvider.split(".");
  let billed = common;
  if ("promptTokenCount" in raw) billed = readGeminiUsage(raw, rawPath);
  if ("prompt_tokens" in raw && provider === "openai") billed = readOpenAiUsage(raw, CHAT, rawPath);

  const [metadata = {}] = Object.values(byProvider).filter(isObject);
  const metadataPath = `${path}.providerMetadata.*`;
  billed.webSearches = searchesOf([metadata], model, metadataPath) + openAiSearches(step, path);
  return [{ billed, model, provider, serviceTier: name(metadata, "serviceTier", metadataPath) }];
}

function readCommonUsage(usage: Fields, path: string): Billed {
  const [cache, cachePath] = [
    details(usage, "inputTokenDetails", path),
    `${path}.inputTokenDetails`,
  ];
  const cacheWrite = countOrZero(cache, "cacheWriteTokens", cachePath);
  const cacheRead =
    countOrZero(cache, "cacheReadTokens", cachePath) ||
    countOrZero(usage, "cachedInputTokens", path);
  const prompt = count(usage, "inputTokens", path);
  if (prompt === 0 && count(usage, "outputTokens", path) === 0) {
    throw new QuotaError("bad-record", path, "is all zeros, which `ai` puts for missing counts");
  }
  const restOfTotal = countOrZero(usage, "totalTokens", path) - prompt;
  return {
    input: uncached(usage, "inputTokens", cacheWrite + cacheRead, path),
    output: Math.max(count(usage, "outputTokens", path), restOfTotal),
    cacheWrite,
    cacheRead,
  };
}

/** The caller names the tool, so OpenAI's searches are known by their ids. */
function openAiSearches(step: Fields, path: string): number {
  return list(step, "content", path).filter(
    (part) =>
      part.type === "tool-result" &&
      String(part.toolCallId).startsWith("ws_") &&
      (!isObject(part.output) || isSearch(part.output, `${path}.content[].output`)),
  ).length;
}
