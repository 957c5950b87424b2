// Whole tool calls, from the official client over the SDK's in-memory transport.

import assert from "node:assert/strict";
import { createCeilings, memoryStore, sqliteStore } from "daily-quota/ceilings";
import { guard } from "daily-quota/mcp";
import { z } from "zod";
import { INFO, inMemory, SDKS } from "../tests/support/mcp.js";
import {
  database,
  limitersWith,
  memoryLimiter,
  policyWith,
  sqliteLimiter,
} from "./lib/limiters.js";
import { heading, race, ratioRow, sizeRow } from "./lib/measure.js";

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
  const consume = await limitersWith(1e12, create);
  return serverWith(sdk, ({ notes }) => consume("ada", notes.length).then(saved));
}

async function time(sdk, servers, length = 1) {
  const notes = Array.from({ length }, (_, index) => `note ${index}`);
  const sides = [];
  for (const server of servers) {
    const { call } = await inMemory({ after() {} }, sdk, await server);
    assert.deepEqual(await call("save", { notes }), saved());
    sides.push(() => call("save", { notes }));
  }
  return race(...sides, { rounds: 21, millis: 80 });
}

heading("A write through the MCP guard", "a handler that calls rate-limiter-flexible");
for (const [version, sdk] of Object.entries(SDKS)) {
  const onDisk = [guarded(sdk, sqliteStore(database())), wrapped(sdk, sqliteLimiter(database()))];
  ratioRow(`SDK ${version}, SQLite`, await time(sdk, onDisk), 2);
  const inProcess = [guarded(sdk, memoryStore()), wrapped(sdk, memoryLimiter)];
  ratioRow(`SDK ${version}, memory`, await time(sdk, inProcess));
}

heading("What the guard adds, with counters in memory", "no guard");
for (const [version, sdk] of Object.entries(SDKS)) {
  for (const length of [1, 500]) {
    const times = await time(sdk, [guarded(sdk, memoryStore()), serverWith(sdk, saved)], length);
    ratioRow(`SDK ${version}, a batch of ${length}`, times);
    sizeRow("the same, as a share of the call", 100 * (times[0] / times[1] - 1), 10, "%");
  }
}
