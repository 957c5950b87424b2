// Gemini. Its prompt includes the cache, while thoughts and tools' results are counted apart.

import { QuotaError } from "../input/error.js";
import type { Fields } from "../input/given.js";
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
  unfinished,
} from "./fields.js";

export function readContent(response: Fields, path: string): Request {
  const candidates = list(response, "candidates", path);
  // Every chunk of a stream has counts, and only the last has all of them.
  if (candidates.length > 0 && !candidates.some((candidate) => candidate.finishReason)) {
    throw unfinished(path, "the last chunk, which has a finishReason");
  }
  const lastTurn = list(response, "automaticFunctionCallingHistory", path).at(-1) ?? {};
  if (list(lastTurn, "parts", path).some((part) => part.functionResponse)) {
    const problem =
      "counts only the last of the client's automatic calls, expected one response for each: " +
      "set `automaticFunctionCalling: { disable: true }`";
    throw new QuotaError("bad-record", path, problem);
  }
  const usagePath = `${path}.usageMetadata`;
  const usage = objectAt(response.usageMetadata, usagePath, "the response's token counts");
  const model = name(response, "modelVersion", path);
  const billed = readGeminiUsage(usage, usagePath);
  billed.webSearches = searchesOf(candidates, model, `${path}.candidates[]`);
  return { billed, model, provider: "google", serviceTier: name(usage, "serviceTier", usagePath) };
}

export function readGeminiUsage(usage: Fields, path: string): Billed {
  const tokens = (field: string) => countOrZero(usage, field, path);
  const cacheRead = tokens("cachedContentTokenCount");
  const prompt = modalities(usage, "promptTokensDetails", path);
  const cache = modalities(usage, "cacheTokensDetails", path);
  const tools = modalities(usage, "toolUsePromptTokensDetails", path);
  const output = modalities(usage, "candidatesTokensDetails", path);
  const input = (kind: string) => Math.max(0, prompt(kind) - cache(kind)) + tools(kind);
  return {
    input: uncached(usage, "promptTokenCount", cacheRead, path) + tokens("toolUsePromptTokenCount"),
    output: tokens("candidatesTokenCount") + tokens("thoughtsTokenCount"),
    cacheWrite: 0,
    cacheRead,
    inputAudio: input("AUDIO"),
    inputImage: input("IMAGE") + input("DOCUMENT"),
    inputVideo: input("VIDEO"),
    cacheReadAudio: cache("AUDIO"),
    cacheReadImage: cache("IMAGE") + cache("DOCUMENT"),
    outputAudio: output("AUDIO"),
    outputImage: output("IMAGE"),
    outputVideo: output("VIDEO"),
  };
}

/** The Interactions API. */
export function readInteraction(interaction: Fields, usage: Fields, path: string): Request {
  if (interaction.status === "in_progress") throw unfinished(path, "one that has ended");
  const usagePath = `${path}.usage`;
  const tokens = (field: string) => countOrZero(usage, field, usagePath);
  const cacheRead = tokens("total_cached_tokens");
  const prompt = uncached(usage, "total_input_tokens", cacheRead, usagePath);
  const billed = {
    input: prompt + tokens("total_tool_use_tokens"),
    output: count(usage, "total_output_tokens", usagePath) + tokens("total_thought_tokens"),
    cacheWrite: 0,
    cacheRead,
  };
  const serviceTier = name(interaction, "service_tier", path);
  return { billed, model: name(interaction, "model", path), provider: "google", serviceTier };
}

/** Before Gemini 3, a prompt is billed as one search however many queries it makes. */
export function searchesOf(grounded: Fields[], model: string | undefined, path: string): number {
  let searches = 0;
  for (const each of grounded) {
    const queries = details(each, "groundingMetadata", path).webSearchQueries;
    if (Array.isArray(queries)) searches += new Set(queries.filter(Boolean)).size;
  }
  return searches > 1 && /gemini-[12]\./.test(model ?? "") ? 1 : searches;
}

function modalities(usage: Fields, field: string, path: string): (kind: string) => number {
  const entries = list(usage, field, path);
  return (kind) => {
    const entry = entries.find(({ modality }) => modality === kind);
    return entry ? countOrZero(entry, "tokenCount", `${path}.${field}[]`) : 0;
  };
}
