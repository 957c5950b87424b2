// Tools that are not simply registered: late ones, the author's own handler, and middleware.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { repeat } from "../support/ceilings.js";
import { codeOf, INFO, inMemory, SDKS } from "../support/mcp.js";
import { text } from "./notes.js";
import { changed, shop, wrote } from "./shop.js";

const capabilities = { tools: {} };
const annotations = { readOnlyHint: true };
const inputSchema = z.object({ n: z.number() });
const rows = ({ n }) => n;
const outcome = (calling) => calling.then(JSON.stringify, String);

for (const [version, sdk] of Object.entries(SDKS)) {
  describe(`SDK ${version}`, () => {
    const [LIST, CALL] =
      version === "1.x"
        ? [ListToolsRequestSchema, CallToolRequestSchema]
        : ["tools/list", "tools/call"];

    test("the author's own handler is guarded, whenever it was set and whatever is registered", async (t) => {
      for (const steps of ["own guard", "guard own", "register own guard", "register guard own"]) {
        const server = new sdk.McpServer(INFO, { capabilities });
        const { guarded, counts } = shop({}, { limits: { writes: 1, rows: undefined } });
        const tools =
          steps === "register own guard" ? [{ name: "own", inputSchema: { type: "object" } }] : [];
        const actions = {
          guard: () => guarded(server),
          register: () => server.registerTool("read", { annotations }, () => text("read")),
          own() {
            server.server.setRequestHandler(LIST, () => ({ tools }));
            server.server.setRequestHandler(CALL, ({ params }) =>
              text(JSON.stringify(params.arguments)),
            );
          },
        };
        for (const step of steps.split(" ")) actions[step]();
        const { call } = await inMemory(t, sdk, server);
        assert.equal((await call("own", { n: 1 })).content[0].text, '{"n":1}', steps);
        assert.deepEqual([codeOf(await call("own")), await counts()], ["quota_exceeded", [1, 1]]);
      }
    });

    test("a write that is registered after connecting has its rule", async (t) => {
      const tools = { late: { rows }, club: { rows: 1, membersOnly: true, unregistered: true } };
      const { guarded, counts } = shop(tools, { isMember: () => false });
      const server = guarded(new sdk.McpServer(INFO));
      server.registerTool("read", { annotations }, () => text("read"));
      const { call } = await inMemory(t, sdk, server);
      assert.match(await outcome(call("late", { n: 5 })), /Tool late not found/);
      for (const name of ["late", "club"])
        server.registerTool(name, { inputSchema }, () => text(name));
      const codes = await repeat(2, async () => codeOf(await call("late", { n: 150 })));
      assert.deepEqual(
        [...codes, codeOf(await call("club"))],
        [undefined, "quota_exceeded", "supporter_required"],
      );
      server.registerTool("unruled", { inputSchema }, () => text("ran"));
      const unruled = await call("unruled", { n: 1 });
      assert.equal(codeOf(unruled), "check_failed");
      assert.match(unruled.content[0].text, /Waiting will not help/);
      assert.deepEqual(await counts(), [2, 1, 150]);
    });
  });
}

describe("middleware", () => {
  const sdk = SDKS["2.x"];

  async function serve(t, middleware, { isGuardFirst, tools, ...options } = {}) {
    const { guarded, counts } = shop({ save: { rows }, ...tools }, options);
    const [server, saved] = [new sdk.McpServer(INFO), []];
    server.registerTool("save", { inputSchema }, ({ n }) => saved.push(n) && text("saved"));
    if (isGuardFirst) guarded(server);
    server.server.use("tools/call", middleware);
    if (!isGuardFirst) guarded(server);
    return { ...(await inMemory(t, sdk, server)), counts, saved };
  }

  test("a tool that it answers needs its scope and spends, whichever came first", async (t) => {
    for (const isGuardFirst of [true, false]) {
      const [scopes, answer] = [[], t.mock.fn(() => wrote(7))];
      const { call, counts } = await serve(t, answer, {
        isGuardFirst,
        tools: { upstream: { rows: 1, changed } },
        limits: { calls: 1 },
        writeScope: "write",
        scopes: () => scopes,
      });
      const codes = [];
      for (const name of ["upstream", "unheard of", "save"]) codes.push(codeOf(await call(name)));
      assert.deepEqual(codes, Array(3).fill("insufficient_scope"));
      scopes.push("write");
      await repeat(10, () => call("upstream"));
      assert.deepEqual([answer.mock.callCount(), await counts()], [1, [1, 1, 7]]);
    }
  });

  test("a registered tool that it answers spends its rows, valid arguments or not", async (t) => {
    const { call, counts } = await serve(t, () => text("forwarded"));
    for (const n of [3, "many"]) await call("save", { n });
    assert.deepEqual(await counts(), [2, 2, 3]);
  });

  test("a call that it passes on is charged once, and a bad one as a call only", async (t) => {
    const { call, counts, saved } = await serve(t, (request, context, next) =>
      next(structuredClone(request), context),
    );
    await call("save", { n: 3 });
    assert.match(await outcome(call("save", { n: "many" })), /Invalid arguments/);
    assert.match(await outcome(call("sav")), /Tool sav not found/);
    assert.deepEqual([saved, await counts()], [[3], [3, 1, 3]]);
  });

  test("a call that it changes or repeats is charged as it reaches the handler", async (t) => {
    const { call, counts, saved } = await serve(t, async (request, context, next) => {
      request.params.arguments.n = Number(request.params.arguments.n) * 40;
      await next(request, context);
      return next(request, context);
    });
    assert.equal(codeOf(await call("save", { n: "2" })), undefined);
    assert.equal(codeOf(await call("save", { n: 1 })), "quota_exceeded");
    assert.deepEqual(
      [saved, await counts()],
      [
        [80, 80, 40],
        [3, 3, 200],
      ],
    );
  });
});
