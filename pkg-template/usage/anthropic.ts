// Anthropic's Messages. Its counts do not overlap, but its top level may leave out some requests.

import type { Fields } from "../input/given.js";
import type { Billed } from "./cost.js";
import { count, countOrZero, details, list, name, type Request, unfinished } from "./fields.js";

/** The iterations that the top level never includes. */
const APART: unknown[] = ["advisor_message", "compaction"];

export function readMessage(message: Fields, usage: Fields, path: string): Request[] {
  if (message.stop_reason === null) throw unfinished(path, "`await stream.finalMessage()`");
  return readAnthropicUsage(usage, name(message, "model", path), `${path}.usage`);
}

export function readAnthropicUsage(usage: Fields, model: string | undefined, path: string) {
  // Its priority tier is capacity bought ahead, at the standard prices.
  const batch = usage.service_tier === "batch" ? "batch" : undefined;
  const serviceTier = usage.speed === "fast" ? "fast" : batch;
  const requestOf = (counts: Fields, path: string): Request => ({
    billed: billedOf(counts, path),
    model: name(counts, "model", path) ?? model,
    provider: "anthropic",
    serviceTier,
  });
  const top = requestOf(usage, path);
  const tools = details(usage, "server_tool_use", path);
  const webSearches = countOrZero(tools, "web_search_requests", `${path}.server_tool_use`);

  const [apart, turns]: [Request[], Request[]] = [[], []];
  for (const [index, iteration] of list(usage, "iterations", path).entries()) {
    const request = requestOf(iteration, `${path}.iterations[${index}]`);
    (APART.includes(iteration.type) ? apart : turns).push(request);
  }
  // The turns may hold more, such as the attempt before a fallback. If they hold as much, they are
  // still the better account: each has its own model, and its own prompt to set the tier.
  const last = turns.at(-1);
  if (!last || tokensOf(turns) < tokensOf([top])) {
    top.billed.webSearches = webSearches;
    return [...apart, top];
  }
  last.billed.webSearches = webSearches;
  shareHourWrites(top.billed, turns);
  return [...apart, ...turns];
}

function billedOf(counts: Fields, path: string): Billed {
  const kept = details(counts, "cache_creation", path);
  const cacheWrite1h = countOrZero(kept, "ephemeral_1h_input_tokens", `${path}.cache_creation`);
  const cacheWrite5m = countOrZero(kept, "ephemeral_5m_input_tokens", `${path}.cache_creation`);
  const cacheWrite = countOrZero(counts, "cache_creation_input_tokens", path);
  return {
    input: count(counts, "input_tokens", path),
    output: count(counts, "output_tokens", path),
    cacheWrite: Math.max(cacheWrite, cacheWrite1h + cacheWrite5m),
    cacheRead: countOrZero(counts, "cache_read_input_tokens", path),
    cacheWrite1h,
  };
}

function tokensOf(requests: Request[]): number {
  return requests.reduce(
    (sum, { billed }) => sum + billed.input + billed.output + billed.cacheWrite + billed.cacheRead,
    0,
  );
}

/** An iteration need not say how long its cache writes are kept, when the top level does. */
function shareHourWrites(top: Billed, turns: Request[]): void {
  let left = turns.reduce((n, turn) => n - (turn.billed.cacheWrite1h ?? 0), top.cacheWrite1h ?? 0);
  for (const { billed } of turns) {
    const own = billed.cacheWrite1h ?? 0;
    const share = Math.max(0, Math.min(left, billed.cacheWrite - own));
    billed.cacheWrite1h = own + share;
    left -= share;
  }
}
