// Whole tool calls, from the official client over the SDK's in-memory transport.

import assert from "node:assert/strict";
import { createCeilings, memoryStore } from "daily-quota/ceilings";
import { guard } from "daily-quota/mcp";
import { RateLimiterMemory } from "rate-limiter-flexible";
import { z } from "zod";
import { INFO, inMemory, SDKS } from "../tests/support/mcp.js";
import { policyWith, unionWith } from "./lib/limiters.js";
import { heading, race, ratioRow } from "./lib/measure.js";

const config = { inputSchema: z.object({ notes: z.array(z.string()) }) };
const saved = () => ({ content: [{ type: "text", text: "saved" }] });

heading("A write through the MCP guard", "a handler that calls rate-limiter-flexible");
for (const [version, sdk] of Object.entries(SDKS)) {
  const [guarded, wrapped] = [new sdk.McpServer(INFO), new sdk.McpServer(INFO)];
  guarded.registerTool("save", config, saved);
  guard(guarded, {
    ceilings: createCeilings({ policy: policyWith(1e12), store: memoryStore() }),
    user: () => "ada",
    tools: { save: { rows: ({ notes }) => notes.length } },
  });
  const union = await unionWith(1e12, (options) => new RateLimiterMemory(options));
  wrapped.registerTool("save", config, () => union.consume("ada").then(saved));
  const open = (server) => inMemory({ after() {} }, sdk, server);
  const clients = [await open(guarded), await open(wrapped)];

  for (const length of [1, 500]) {
    const notes = Array.from({ length }, (_, index) => `note ${index}`);
    const sides = clients.map((client) => () => client.call("save", { notes }));
    for (const call of sides) assert.deepEqual(await call(), saved());
    ratioRow(`SDK ${version}, a batch of ${length}`, await race(...sides, { millis: 200 }), 2);
  }
}
