import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, requireScopes } from "@modelcontextprotocol/server";
import { meter, policy } from "../support/ceilings.js";
import { temporaryFolder } from "../support/folder.js";
import { codeOf, connect, overHttp, SDKS } from "../support/mcp.js";
import { notes } from "./notes.js";

const message =
  "You've hit today's limit for writes (1 write). It resets at midnight Pacific. Reading still works.";

async function assertOneWrite(call) {
  assert.match((await call("save")).structuredContent.advisory, /^1 of today's 1 write/);
  const { isError, content, structuredContent } = await call("save");
  assert.deepEqual([isError, content], [true, [{ type: "text", text: message }]]);
  assert.deepEqual(structuredContent, { result: { error: { code: "quota_exceeded", message } } });
  assert.equal((await call("search")).isError, undefined);
}

/** Serves notes on loopback. The token is the user's name, and all but "reader" may write. */
function notesOverHttp(t, sdk, handlerFor) {
  const { ceilings } = meter({ policy: policy({ writes: 1 }) });
  const user = (context) => (context.http ?? context).authInfo.token;
  return overHttp(
    t,
    handlerFor(() => notes(sdk, { ceilings, user, writeScope: "write" }).server),
  );
}

const overStdio = (t, sdk, args, env) =>
  connect(t, sdk, new sdk.StdioClient({ command: process.execPath, args, env }));

for (const [version, sdk] of Object.entries(SDKS)) {
  for (const [clientVersion, clientSdk] of Object.entries(SDKS)) {
    test(`a ${version} server and a ${clientVersion} client over stdio`, async (t) => {
      await assertOneWrite((await overStdio(t, clientSdk, ["tests/mcp/notes.js", version])).call);
    });

    test(`a ${version} server and a ${clientVersion} client over Streamable HTTP`, async (t) => {
      const as = await notesOverHttp(t, sdk, (create) => async (request, response) => {
        const transport = new sdk.HttpServer({ sessionIdGenerator: undefined });
        await create().connect(transport);
        await transport.handleRequest(request, response);
      });
      for (const user of ["ada", "bo"]) await assertOneWrite((await as(clientSdk, user)).call);
      assert.equal(
        codeOf(await (await as(clientSdk, "reader")).call("save")),
        "insufficient_scope",
      );
    });
  }
}

test("a 2.x server and client on the 2026 protocol", async (t) => {
  const sdk = SDKS["2.x"];
  const as = await notesOverHttp(t, sdk, (create) => toNodeHandler(createMcpHandler(create)));
  const { client, call } = await as(sdk, "ada", { versionNegotiation: { mode: "auto" } });
  assert.match(client.getNegotiatedProtocolVersion(), /^2026/);
  await assertOneWrite(call);
});

test("the SDK's scope challenge answers with HTTP 403 before the guard charges", async (t) => {
  const sdk = SDKS["2.x"];
  const { ceilings, counts } = meter();
  const create = () => {
    const tools = { save: { rows: 1 }, premium: { rows: 1 }, erase: { rows: 1 } };
    const { server, register } = notes(sdk, { ceilings, tools, writeScope: "write" });
    register("erase", { scopeChallenge: requireScopes("write") });
    return server;
  };
  const as = await overHttp(t, toNodeHandler(createMcpHandler(create)));
  await assert.rejects((await as(sdk, "reader")).call("erase"), /insufficient.scope/i);
  await (await as(sdk, "ada")).call("erase");
  assert.deepEqual(await counts(), [0, 1, 1, 1]);
});

test("the example server limits a batch, keeps members' tools, and remembers a restart", async (t) => {
  const env = { RECIPE_DB: join(temporaryFolder(), "recipes.db") };
  const start = () => overStdio(t, SDKS["1.x"], ["examples/mcp-server.js"], env);
  const batch = (length) => ({
    recipes: Array.from({ length }, (_, index) => ({ title: `soup ${index}`, steps: "Boil." })),
  });
  const { call } = await start();
  assert.equal((await call("add_recipes", batch(190))).structuredContent.added, 190);
  const found = await call("search_recipes", { words: "soup 189" });
  assert.deepEqual(found.structuredContent.titles, ["soup 189"]);
  assert.equal(codeOf(await call("plan_week")), "supporter_required");
  const refused = await (await start()).call("add_recipes", batch(50));
  assert.match(refused.content[0].text, /would have changed 50 records, and 10 remain/);
});
