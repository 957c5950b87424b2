// The Messages API, as far as Claude Code needs it. Every response is billed 10,000 tokens.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

export const RESPONSE = 10_000;

const USAGE = {
  input_tokens: 100,
  cache_creation_input_tokens: 900,
  cache_read_input_tokens: 8800,
  output_tokens: 200,
};

/** `main`, a subagent by the name in its prompt, or `side` for a request such as a judge's. */
function agentOf({ tools, messages }) {
  if (!tools?.length) return "side";
  return (
    /AGENT-\w+/.exec(JSON.stringify(messages.find(({ role }) => role === "user")))?.[0] ?? "main"
  );
}

/** `model({ agent, step })` gives `{ text }` or `{ tools: [name, input][] }`. */
export async function startMock(model, pauseMs = 10) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (new URL(request.url, "http://mock").pathname !== "/v1/messages") return response.end("{}");
    const body = await json(request);
    const agent = agentOf(body);
    const id = requests.push({ agent, body });
    const { text, tools } = model({
      agent,
      step: requests.filter((it) => it.agent === agent).length,
    });
    const content = tools?.map(([name, input], index) => {
      return { type: "tool_use", id: `toolu_${id}_${index}`, name, input };
    }) ?? [{ type: "text", text }];
    const stop_reason = tools ? "tool_use" : "end_turn";
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model };

    const type = body.stream ? "text/event-stream" : "application/json";
    response.writeHead(200, { "content-type": type, "request-id": `req_${id}` });
    if (body.stream) await stream(response, message, content, stop_reason, pauseMs);
    else response.write(JSON.stringify({ ...message, content, stop_reason, usage: USAGE }));
    response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

async function stream(response, message, content, stop_reason, pauseMs) {
  const send = (type, data) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const usage = { ...USAGE, output_tokens: 1 };
  send("message_start", { message: { ...message, content: [], stop_reason: null, usage } });
  for (const [index, block] of content.entries()) {
    const [empty, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
    send("content_block_start", { index, content_block: { ...block, ...empty } });
    send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
    await setTimeout(pauseMs);
  }
  send("message_delta", { delta: { stop_reason }, usage: USAGE });
  send("message_stop");
}
