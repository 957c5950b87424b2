// OpenAI's Chat Completions and Responses. Input includes the cache, and output the reasoning.

import type { Fields } from "../input/given.js";
import type { Billed } from "./cost.js";
import {
  count,
  countOrZero,
  details,
  list,
  name,
  type Request,
  uncached,
  unfinished,
} from "./fields.js";

/** What each API calls its input, its output, and their details. */
type Names = readonly [string, string, string, string];
const namesOf = (input: string, output: string): Names => [
  `${input}_tokens`,
  `${output}_tokens`,
  `${input}_tokens_details`,
  `${output}_tokens_details`,
];
export const CHAT = namesOf("prompt", "completion");
const RESPONSES = namesOf("input", "output");

export function readCompletion(completion: Fields, usage: Fields, path: string): Request {
  const billed = readOpenAiUsage(usage, CHAT, `${path}.usage`);
  // Some compatible servers put a running count in every chunk, and some end with an empty choice.
  const isGoingOn = ({ finish_reason, delta }: Fields) =>
    !finish_reason &&
    (billed.output === 0 || Object.entries(delta ?? {}).some(([key, v]) => key !== "role" && v));
  if (completion.object === "chat.completion.chunk") {
    if (list(completion, "choices", path).some(isGoingOn)) throw unfinished(path, "the last chunk");
  }
  return requestOf(completion, billed, path);
}

export function readResponse(response: Fields, usage: Fields, path: string): Request {
  if (response.status === "in_progress" || response.status === "queued") {
    throw unfinished(path, "one that has ended");
  }
  const billed = readOpenAiUsage(usage, RESPONSES, `${path}.usage`);
  billed.webSearches = list(response, "output", path).filter(
    (item) => item.type === "web_search_call" && isSearch(item, `${path}.output[]`),
  ).length;
  return requestOf(response, billed, path);
}

/** Opening a page, or looking in one, is not billed as a search. */
export function isSearch(call: Fields, path: string): boolean {
  return (details(call, "action", path).type ?? "search") === "search";
}

export function readOpenAiUsage(usage: Fields, names: Names, path: string): Billed {
  const [input, output, inputDetails, outputDetails] = names;
  const [ins, inPath] = [details(usage, inputDetails, path), `${path}.${inputDetails}`];
  const [outs, outPath] = [details(usage, outputDetails, path), `${path}.${outputDetails}`];
  const cacheWrite = countOrZero(ins, "cache_write_tokens", inPath);
  const cacheRead = countOrZero(ins, "cached_tokens", inPath);
  // Compatible servers such as xAI's and Google's count reasoning in the total alone.
  const restOfTotal = countOrZero(usage, "total_tokens", path) - count(usage, input, path);
  return {
    input: uncached(usage, input, cacheWrite + cacheRead, path),
    output: Math.max(count(usage, output, path), restOfTotal),
    cacheWrite,
    cacheRead,
    inputAudio: countOrZero(ins, "audio_tokens", inPath),
    inputImage: countOrZero(ins, "image_tokens", inPath),
    outputAudio: countOrZero(outs, "audio_tokens", outPath),
  };
}

function requestOf(response: Fields, billed: Billed, path: string): Request {
  const serviceTier = name(response, "service_tier", path);
  return { billed, model: name(response, "model", path), provider: "openai", serviceTier };
}
