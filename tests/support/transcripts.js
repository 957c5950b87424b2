import { NOW } from "./fixtures.js";

/** $3 for a million tokens of input, and $15 of output. */
export const MODEL = "claude-sonnet-4-5";

export const usage = (output_tokens, more) => ({ input_tokens: 0, output_tokens, ...more });

/** One usage line of a Claude Code transcript. */
export const response = (id, tokens, more) => ({
  type: "assistant",
  timestamp: NOW,
  isSidechain: false,
  message: {
    id,
    role: "assistant",
    model: MODEL,
    usage: typeof tokens === "number" ? usage(tokens) : tokens,
  },
  ...more,
});

/** A session's running totals. */
export const costState = (outputTokens, more) => ({
  type: "cost-state",
  modelUsage: { [MODEL]: { inputTokens: 0, outputTokens } },
  ...more,
});

/** JSON Lines. A string stands for itself. */
export const jsonLines = (lines) =>
  lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join("");

/** `content` in pieces of `size` bytes. */
export function inPieces(content, size) {
  const bytes = Buffer.from(content);
  const length = Math.ceil(bytes.length / size);
  return Array.from({ length }, (_, at) => bytes.subarray(at * size, (at + 1) * size));
}
