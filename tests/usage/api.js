// The providers' APIs on loopback, and what they answer.

import { once } from "node:events";
import { createServer } from "node:http";
import { after } from "node:test";

/** Answers each request with the next reply: an object as JSON, an array as a stream of events. */
export async function mockApi() {
  const replies = [];
  const server = createServer(async (request, response) => {
    await request.toArray();
    const reply = replies.shift();
    const isStream = Array.isArray(reply);
    response.setHeader("content-type", isStream ? "text/event-stream" : "application/json");
    const event = (data) =>
      `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
    response.end(isStream ? reply.map(event).join("") : JSON.stringify(reply));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  after(() => server.close().closeAllConnections());
  return {
    options: { apiKey: "made-up", baseURL: `http://127.0.0.1:${server.address().port}` },
    answer: (...next) => replies.splice(0, replies.length, ...next),
  };
}

export const message = (usage, rest) => ({
  id: "msg_1",
  type: "message",
  role: "assistant",
  model: "claude-sonnet-4-5-20250929",
  content: [{ type: "text", text: "Hello" }],
  stop_reason: "end_turn",
  usage,
  ...rest,
});

export function messageEvents({ usage, ...whole }) {
  const { output_tokens, server_tool_use, iterations, ...early } = usage;
  const start = { ...whole, content: [], stop_reason: null, usage: { ...early, output_tokens: 1 } };
  const late = { cache_read_input_tokens: null, output_tokens, server_tool_use, iterations };
  return [
    { type: "message_start", message: start },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Hello" } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: late },
    { type: "message_stop" },
  ];
}

export const completion = (usage, rest) => ({
  id: "chatcmpl-1",
  object: "chat.completion",
  created: 1,
  model: "gpt-5-2025-08-07",
  choices: [{ index: 0, message: { role: "assistant", content: "Hello" }, finish_reason: "stop" }],
  usage,
  ...rest,
});

export function completionChunks(whole) {
  const chunk = { ...whole, object: "chat.completion.chunk" };
  const part = (choice) => ({ ...chunk, usage: null, choices: [{ index: 0, ...choice }] });
  return [
    part({ delta: { role: "assistant", content: "Hello" }, finish_reason: null }),
    part({ delta: {}, finish_reason: "stop" }),
    { ...chunk, choices: [] },
  ];
}

export const response = (usage, rest) => ({
  id: "resp_1",
  object: "response",
  created_at: 1,
  status: "completed",
  model: "gpt-5-2025-08-07",
  output: [],
  usage,
  ...rest,
});

export const responseEvents = (whole) => [
  {
    type: "response.created",
    response: { ...whole, status: "in_progress", output: [], usage: null },
  },
  ...whole.output.flatMap((item, output_index) => [
    { type: "response.output_item.added", output_index, item },
    { type: "response.output_item.done", output_index, item },
  ]),
  { type: "response.completed", response: whole },
];

export const content = (usageMetadata, candidate, modelVersion = "gemini-2.5-flash") => ({
  modelVersion,
  candidates: [
    { content: { role: "model", parts: [{ text: "Hello" }] }, finishReason: "STOP", ...candidate },
  ],
  usageMetadata,
});

export const contentChunks = (whole) => [
  content({ promptTokenCount: whole.usageMetadata.promptTokenCount }, { finishReason: undefined }),
  whole,
];
