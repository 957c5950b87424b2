// Whole tool calls, from the official client over the SDK's in-memory transport unless stated.

import assert from "node:assert/strict";
import { createCeilings, memoryStore, sqliteStore } from "daily-quota/ceilings";
import { guard } from "daily-quota/mcp";
import { z } from "zod";
import { INFO, inMemory, overHttp, SDKS } from "../tests/support/mcp.js";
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

/** The least that a guard could do: one charge, in the handler. */
function charging(sdk) {
  const { charge } = createCeilings({ policy: policyWith(1e12), store: memoryStore() });
  return serverWith(sdk, ({ notes }) =>
    charge({ user: "ada", tool: "save", write: true, rows: notes.length }).then(saved),
  );
}

async function onLoopback(t, sdk, server) {
  const transport = new sdk.HttpServer({ sessionIdGenerator: () => "bench" });
  await server.connect(transport);
  return (await overHttp(t, (...both) => transport.handleRequest(...both)))(sdk, "writer");
}

async function time(sdk, servers, { length = 1, connect = inMemory } = {}) {
  const notes = Array.from({ length }, (_, index) => `note ${index}`);
  const [sides, closers] = [[], []];
  for (const server of servers) {
    const { call } = await connect({ after: (close) => closers.push(close) }, sdk, await server);
    assert.deepEqual(await call("save", { notes }), saved());
    sides.push(() => call("save", { notes }));
  }
  const times = await race(...sides, { rounds: 21, millis: 50 });
  for (const close of closers.toReversed()) await close();
  return times;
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
  for (const [work, server, options, most] of [
    ["a batch of 1", guarded(sdk, memoryStore()), {}, 10],
    ["its floor: a bare charge in the handler", charging(sdk)],
    ["a batch of 500", guarded(sdk, memoryStore()), { length: 500 }, 10],
    ["a batch of 1 over HTTP", guarded(sdk, memoryStore()), { connect: onLoopback }, 10],
  ]) {
    const times = await time(sdk, [server, serverWith(sdk, saved)], options);
    ratioRow(`SDK ${version}, ${work}`, times);
    sizeRow("the same, as a share of the call", 100 * (times[0] / times[1] - 1), most, "%");
  }
}
