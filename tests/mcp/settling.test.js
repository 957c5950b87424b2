// What a write is charged for: its one validation, its errors, its questions and its tasks.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { InMemoryTaskStore as TaskStore1 } from "@modelcontextprotocol/sdk/experimental/tasks";
import {
  CallToolResultSchema,
  CreateTaskResultSchema,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, inputRequired } from "@modelcontextprotocol/server";
import {
  InMemoryTaskStore,
  TASKS_EXTENSION_ID,
  TasksExtension,
} from "@modelcontextprotocol/server/ext/tasks";
import { z } from "zod";
import { codeOf, INFO, inMemory, overHttp, SDKS } from "../support/mcp.js";
import { changed, shop, wrote } from "./shop.js";

async function serve(t, sdk, rule, config, handler) {
  const { guarded, counts } = shop({ save: rule });
  const server = guarded(new sdk.McpServer(INFO));
  server.registerTool("save", config, handler);
  server.server.onerror = t.mock.fn();
  return { ...(await inMemory(t, sdk, server)), counts, errors: server.server.onerror.mock };
}

for (const [version, sdk] of Object.entries(SDKS)) {
  describe(`SDK ${version}`, () => {
    test("arguments are validated once, and `rows` and the handler get the same value", async (t) => {
      const rename = t.mock.fn((batch) => {
        batch.items = batch.old ?? [];
        return delete batch.old && batch;
      });
      const inputSchema = z.object({
        batch: z.preprocess(rename, z.object({ items: z.array(z.number()) })),
      });
      const [rows, handler] = [
        t.mock.fn(({ batch }) => batch.items.length),
        t.mock.fn(() => wrote(0)),
      ];
      const { call, counts } = await serve(t, sdk, { rows }, { inputSchema }, handler);
      await call("save", { batch: { old: [1, 2, 3] }, "daily-quota/guard": { args: {} } });
      const [counted, handled] = [rows, handler].map(({ mock }) => mock.calls[0].arguments[0]);
      assert.equal(counted, handled);
      assert.deepEqual(handled, { batch: { items: [1, 2, 3] } });
      assert.deepEqual([rename.mock.callCount(), await counts()], [1, [1, 1, 3]]);
    });

    test("an error gives rows back if its handler returned it and `changed` has an answer", async (t) => {
      const failure = { isError: true, content: [{ type: "text", text: "no" }] };
      const lenient = (result) => result.structuredContent?.rows ?? 0;
      for (const [handler, own, expected] of [
        [() => wrote(0, failure), changed, 0],
        [() => wrote(2, failure), changed, 2],
        [() => failure, (result) => (result.isError ? 0 : 50), 0],
        [() => failure, changed, 50],
        [() => failure, () => undefined, 50],
        [() => assert.fail("no"), lenient, 50],
      ]) {
        const { call, counts, errors } = await serve(
          t,
          sdk,
          { rows: 50, changed: own },
          {},
          handler,
        );
        const { structuredContent: _, ...result } = await call("save");
        assert.deepEqual(
          [result, await counts(), errors.callCount()],
          [failure, [1, 1, expected], 0],
        );
      }
    });
  });
}

test("SDK 1.x: a handler that sends the user to a URL first keeps only the call", async (t) => {
  const handler = () => {
    throw new UrlElicitationRequiredError([
      { mode: "url", message: "Sign in", url: "https://example.com", elicitationId: "1" },
    ]);
  };
  const { call, counts } = await serve(t, SDKS["1.x"], { rows: 50 }, {}, handler);
  await assert.rejects(call("save"), { code: -32_042 });
  assert.deepEqual(await counts(), [1, 0, 0]);
});

test("SDK 2.x: each round of a confirmation is a call, and only the last is a write", async (t) => {
  const sdk = SDKS["2.x"];
  const sure = inputRequired.elicit({ message: "Sure?", requestedSchema: z.object({}) });
  const handler = (context) =>
    context.mcpReq.inputResponses ? wrote(150) : inputRequired({ inputRequests: { sure } });
  const partly = (result) => (result.resultType === "input_required" ? 20 : 150);
  for (const [mode, own, expected] of [
    ["auto", changed, [2, 1, 150]],
    ["auto", undefined, [2, 1, 150]],
    ["auto", partly, [2, 2, 170]],
    ["legacy", changed, [1, 1, 150]],
  ]) {
    const { guarded, counts } = shop({ save: { rows: 150, changed: own } });
    const create = () => {
      const server = guarded(new sdk.McpServer(INFO));
      server.registerTool("save", {}, handler);
      return server;
    };
    const options = { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode } };
    const { client, call } =
      mode === "auto"
        ? await (await overHttp(t, toNodeHandler(createMcpHandler(create))))(sdk, "ada", options)
        : await inMemory(t, sdk, create(), options);
    client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
    assert.deepEqual([codeOf(await call("save")), await counts()], [undefined, expected]);
  }
});

/** Each SDK's server with a tool that runs as a task, which the test ends straight in the store. */
const TASKS = {
  async "1.x"(t, guarded) {
    const [sdk, taskStore] = [SDKS["1.x"], new TaskStore1()];
    t.after(() => taskStore.cleanup());
    const capabilities = { tasks: { requests: { tools: { call: {} } } } };
    const server = guarded(new sdk.McpServer(INFO, { taskStore, capabilities }));
    const createTask = async (extra) => ({ task: await extra.taskStore.createTask({}) });
    server.experimental.tasks.registerToolTask(
      "save",
      { execution: { taskSupport: "required" } },
      { createTask },
    );
    const { client } = await inMemory(t, sdk, server);
    const request = { method: "tools/call", params: { name: "save", task: {} } };
    return {
      start: async () => (await client.request(request, CreateTaskResultSchema)).task,
      end: ({ taskId }, result) =>
        result
          ? taskStore.storeTaskResult(taskId, "completed", result)
          : taskStore.updateTaskStatus(taskId, "failed"),
      resultOf: ({ taskId }) =>
        client.experimental.tasks.getTaskResult(taskId, CallToolResultSchema),
    };
  },
  async "2.x"(t, guarded) {
    const store = new InMemoryTaskStore();
    const create = () => {
      const tasks = new TasksExtension(store);
      const server = guarded(new SDKS["2.x"].McpServer(INFO, { extensions: [tasks] }));
      server.registerTool("save", {}, (context) => tasks.create(context));
      return server;
    };
    const { url } = await overHttp(t, toNodeHandler(createMcpHandler(create)));
    const [version, own] = ["2026-07-28", "io.modelcontextprotocol"];
    const _meta = {
      [`${own}/protocolVersion`]: version,
      [`${own}/clientCapabilities`]: { extensions: { [TASKS_EXTENSION_ID]: {} } },
    };
    const send = async (method, params) => {
      const headers = {
        authorization: "ada",
        accept: "application/json, text/event-stream",
        "content-type": "application/json",
        "mcp-protocol-version": version,
        "mcp-method": method,
        "mcp-name": params.name ?? params.taskId,
      };
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } });
      return (await (await fetch(url, { method: "POST", headers, body })).json()).result;
    };
    return {
      start: () => send("tools/call", { name: "save" }),
      end: ({ taskId }, result) =>
        result
          ? store.handle(taskId).complete(result)
          : store.handle(taskId).fail({ code: 1, message: "no" }),
      resultOf: async ({ taskId }) =>
        taskId ? (await send("tasks/get", { taskId })).result : undefined,
    };
  },
};

for (const [version, serveTasks] of Object.entries(TASKS)) {
  test(`SDK ${version}: a task is settled on its real result, whether or not the client looks`, async (t) => {
    const { guarded, counts } = shop({
      save: { rows: 10, changed: (result) => result.structuredContent?.rows ?? 0 },
    });
    const { start, end, resultOf } = await serveTasks(t, guarded);
    const [unseen, failed, seen, last] = [
      await start(),
      await start(),
      await start(),
      await start(),
    ];
    assert.deepEqual(await counts(), [4, 4, 40]);

    await Promise.all([end(failed), end(unseen, wrote(3))]);
    while ((await counts())[2] === 40) await setTimeout(10);
    await end(seen, wrote(150));
    assert.match((await resultOf(seen)).structuredContent.advisory, /^173 of today's 200/);

    await end(last, wrote(500));
    const refused = await start();
    assert.equal(codeOf((await resultOf(refused)) ?? refused), "quota_exceeded");
    assert.deepEqual(await counts(), [4, 4, 663]);
  });
}
