// Gemini. Its prompt includes the cache, while thoughts and tools' results are counted apart.

import { QuotaError } from "../input/error.js";
import type { Fields } from "../input/given.js";
import type { Billed, Parts } from "./cost.js";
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

/** Where each API splits its counts into text, audio, images and video. */
type Details = Record<"prompt" | "cache" | "tools" | "output", string>;
const CONTENT_DETAILS: Details = {
  prompt: "promptTokensDetails",
  cache: "cacheTokensDetails",
  tools: "toolUsePromptTokensDetails",
  output: "candidatesTokensDetails",
};
const INTERACTION_DETAILS: Details = {
  prompt: "input_tokens_by_modality",
  cache: "cached_tokens_by_modality",
  tools: "tool_use_tokens_by_modality",
  output: "output_tokens_by_modality",
};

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
  return {
    input: uncached(usage, "promptTokenCount", cacheRead, path) + tokens("toolUsePromptTokenCount"),
    output: tokens("candidatesTokenCount") + tokens("thoughtsTokenCount"),
    cacheWrite: 0,
    cacheRead,
    ...partsOf(usage, CONTENT_DETAILS, "tokenCount", path),
  };
}

/** The Interactions API. */
export function readInteraction(interaction: Fields, usage: Fields, path: string): Request {
  if (interaction.status === "in_progress") throw unfinished(path, "one that has ended");
  const model = name(interaction, "model", path);
  const usagePath = `${path}.usage`;
  const tokens = (field: string) => countOrZero(usage, field, usagePath);
  const cacheRead = tokens("total_cached_tokens");
  const prompt = uncached(usage, "total_input_tokens", cacheRead, usagePath);
  const tools = list(usage, "grounding_tool_count", usagePath);
  const search = tools.find(({ type }) => type === "google_search") ?? {};
  const queries = countOrZero(search, "count", `${usagePath}.grounding_tool_count[]`);
  const billed = {
    input: prompt + tokens("total_tool_use_tokens"),
    output: count(usage, "total_output_tokens", usagePath) + tokens("total_thought_tokens"),
    cacheWrite: 0,
    cacheRead,
    webSearches: billedSearches(queries, model),
    ...partsOf(usage, INTERACTION_DETAILS, "tokens", usagePath),
  };
  const serviceTier = name(interaction, "service_tier", path);
  return { billed, model, provider: "google", serviceTier };
}

export function searchesOf(grounded: Fields[], model: string | undefined, path: string): number {
  const queries = grounded.flatMap(
    (each) => details(each, "groundingMetadata", path).webSearchQueries || [],
  );
  return billedSearches(queries.length, model);
}

/** Before Gemini 3, a prompt is billed as one search however many queries it makes. */
function billedSearches(queries: number, model = ""): number {
  return queries > 1 && /gemini-[12]\./.test(model) ? 1 : queries;
}

function partsOf(usage: Fields, fields: Details, tokens: string, path: string): Parts {
  const modalities = (field: string) => {
    const counts = { audio: 0, image: 0, video: 0 };
    for (const entry of list(usage, field, path)) {
      const kind = String(entry.modality).toLowerCase().replace("document", "image");
      if (kind === "audio" || kind === "image" || kind === "video") {
        counts[kind] += countOrZero(entry, tokens, `${path}.${field}[]`);
      }
    }
    return counts;
  };
  const [prompt, cache] = [modalities(fields.prompt), modalities(fields.cache)];
  const [tools, output] = [modalities(fields.tools), modalities(fields.output)];
  return {
    inputAudio: Math.max(0, prompt.audio - cache.audio) + tools.audio,
    inputImage: Math.max(0, prompt.image - cache.image) + tools.image,
    inputVideo: Math.max(0, prompt.video - cache.video) + tools.video,
    cacheReadAudio: cache.audio,
    cacheReadImage: cache.image,
    outputAudio: output.audio,
    outputImage: output.image,
    outputVideo: output.video,
  };
}
