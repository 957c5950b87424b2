// Whole tool calls, from the official client over the SDK's in-memory transport.

import assert from "node:assert/strict";
import { createCeilings, memoryStore, sqliteStore } from "daily-quota/ceilings";
import { guard } from "daily-quota/mcp";
import { z } from "zod";
import { INFO, inMemory, SDKS } from "../tests/support/mcp.js";
import { database, memoryLimiter, policyWith, sqliteLimiter, unionWith } from "./lib/limiters.js";
import { heading, race, ratioRow } from "./lib/measure.js";

const saved = () => ({ content: [{ type: "text", text: "saved" }] });

function serverWith(sdk, handler) {
  const server = new sdk.McpServer(INFO);
  server.registerTool("save", { inputSchema: z.object({ notes: z.array(z.string()) }) }, handler);
  return server;
}

function guarded(sdk, store) {
  const server = serverWith(sdk, saved);
  guard(server, {
    ceilings: createCeilings({ policy: policyWith(1e12), store }),
    user: () => "ada",
    tools: { save: { rows: ({ notes }) => notes.length } },
  });
  return server;
}

async function wrapped(sdk, create) {
  const union = await unionWith(1e12, create);
  return serverWith(sdk, () => union.consume("ada").then(saved));
}

async function compare(work, sdk, servers, { length = 1, target }) {
  const notes = Array.from({ length }, (_, index) => `note ${index}`);
  const sides = [];
  for (const server of servers) {
    const { call } = await inMemory({ after() {} }, sdk, await server);
    assert.deepEqual(await call("save", { notes }), saved());
    sides.push(() => call("save", { notes }));
  }
  ratioRow(work, await race(...sides, { millis: 200 }), target);
}

heading("A write through the MCP guard", "a handler that calls rate-limiter-flexible");
for (const [version, sdk] of Object.entries(SDKS)) {
  const onDisk = [guarded(sdk, sqliteStore(database())), wrapped(sdk, sqliteLimiter(database()))];
  await compare(`SDK ${version}, SQLite`, sdk, onDisk, { target: 2 });
  for (const length of [1, 500]) {
    const servers = [guarded(sdk, memoryStore()), wrapped(sdk, memoryLimiter)];
    await compare(`SDK ${version}, memory, a batch of ${length}`, sdk, servers, {
      length,
      target: 2,
    });
  }
  const unlimited = [guarded(sdk, memoryStore()), serverWith(sdk, saved)];
  await compare(`SDK ${version}, memory, against a server with no limit`, sdk, unlimited, {});
}
