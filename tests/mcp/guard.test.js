import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { InMemoryTaskStore } from "@modelcontextprotocol/sdk/experimental/tasks";
import { guard } from "daily-quota/mcp";
import { z } from "zod";
import { MIDNIGHT, meter, only, policy } from "../support/ceilings.js";
import { codeOf, inMemory, SDKS } from "../support/mcp.js";
import { notes, text } from "./notes.js";

const annotations = { readOnlyHint: true };

for (const [version, sdk] of Object.entries(SDKS)) {
  describe(`SDK ${version}`, () => {
    async function serve(t, options) {
      const served = notes(sdk, options);
      return { ...served, ...(await inMemory(t, sdk, served.server)) };
    }

    test("scope comes before membership and quota, and a refusal spends and runs nothing", async (t) => {
      const state = { scopes: [], isMember: false };
      const { call, ran, counts } = await serve(t, {
        limits: { writes: 0 },
        writeScope: "notes:write",
        scopes: async () => state.scopes,
        isMember: async () => state.isMember,
      });
      const results = [];
      for (const change of [{}, { scopes: ["notes:write"] }, { isMember: true }]) {
        Object.assign(state, change);
        results.push(await call("premium"));
      }
      assert.deepEqual(results.map(codeOf), [
        "insufficient_scope",
        "supporter_required",
        "quota_exceeded",
      ]);
      assert.match(
        results[0].content[0].text,
        /lacks the "notes:write" permission\. Waiting will not/,
      );
      assert.match(results[1].content[0].text, /for members only\. Waiting will not/);
      assert.deepEqual([ran, await counts()], [[], [0, 0, 0, 0]]);
      state.scopes = [];
      assert.deepEqual(await call("search"), text("search"));
    });

    test("a callback that throws or answers nonsense is check_failed, and is reported", async (t) => {
      const boom = () => assert.fail("boom");
      for (const [tool, options] of [
        ["search", { user: boom }],
        ["search", { user: () => undefined }],
        ["premium", { isMember: async () => boom() }],
        ["save", { writeScope: "write", scopes: () => "overwrite" }],
        ["save", { tools: { save: { rows: boom }, premium: { rows: 0 } } }],
      ]) {
        const { server, call, ran } = await serve(t, options);
        server.server.onerror = t.mock.fn();
        assert.deepEqual([codeOf(await call(tool)), ran], ["check_failed", []]);
        assert.equal(server.server.onerror.mock.callCount(), 1);
      }
    });

    test("rows come from validated arguments, are settled, and are kept on a failure", async (t) => {
      const { call, counts } = await serve(t, { limits: { rows: 10 } });
      await call("save");
      const repeats = await call("save", { notes: Array(9).fill("same") });
      assert.deepEqual(repeats.structuredContent, { saved: 1 });
      assert.equal((await call("save", { notes: ["a", "throw"] })).isError, true);
      assert.deepEqual(await counts(), [0, 3, 3, 4]);
    });

    test("invalid arguments and unknown tools spend from call ceilings only", async (t) => {
      const { call, counts, ran } = await serve(t);
      const invalid = await call("save", { notes: 5 });
      assert.deepEqual([invalid.isError, codeOf(invalid)], [true, undefined]);
      assert.match(invalid.content[0].text, /Invalid arguments/);
      const missing = await call("constructor").then(JSON.stringify, String);
      assert.match(missing, /Tool constructor not found/);
      assert.deepEqual([ran, await counts()], [[], [0, 2, 0, 0]]);
    });

    test("the advisory is a text block, and is structured only where the result is", async (t) => {
      const { call } = await serve(t, { limits: { writes: 1 } });
      const advisory = "1 of today's 1 write used. It resets at midnight Pacific.";
      const adding = (words) => [words, advisory].flatMap((part) => text(part).content);
      const saved = { content: adding("saved"), structuredContent: { saved: 1, advisory } };
      assert.deepEqual(await call("save"), saved);
      assert.deepEqual(await call("search"), { content: adding("search") });
    });

    test("a tool added, replaced or renamed after connecting is guarded, as a write", async (t) => {
      const { call, register, ran } = await serve(t, { limits: { calls: 0 } });
      register("late", { annotations }).update({ name: "later", callback: () => ran.push("new") });
      register("unlisted", {});
      assert.equal(codeOf(await call("later")), "quota_exceeded");
      assert.deepEqual([codeOf(await call("unlisted")), ran], ["check_failed", []]);
    });

    test("a tool that is renamed keeps its rules, and one added in mid-call does not run", async (t) => {
      const user = () => Boolean(register("sudden", {})) && "ada";
      const { call, register, ran, premium } = await serve(t, { user });
      premium.update({ name: "renamed" });
      assert.equal(codeOf(await call("renamed")), "supporter_required");
      assert.match(await call("sudden").then(JSON.stringify, String), /not found/);
      assert.deepEqual(ran, []);
    });

    test("a schema that refers to itself still takes results, advisories and refusals", async (t) => {
      const { call, client, register } = await serve(t, { limits: { calls: 1 } });
      const tree = z.object({
        get children() {
          return z.array(tree);
        },
      });
      const structuredContent = { children: [{ children: [] }] };
      register("tree", { annotations, outputSchema: tree }, () => ({
        content: [],
        structuredContent,
      }));
      await client.listTools();
      assert.match((await call("tree")).structuredContent.advisory, /1 of today's 1/);
      assert.equal(codeOf(await call("tree")), "quota_exceeded");
    });

    test("onRefusal is told of every code, and only a spent ceiling has `_meta`", async (t) => {
      const [state, told] = [{ scopes: [], isMember: false }, []];
      const { call, server } = await serve(t, {
        limits: { writes: 0 },
        writeScope: "write",
        scopes: () => state.scopes,
        isMember: () => state.isMember,
        onRefusal: async (refusal) => told.push(refusal) && assert.fail("the pager is down"),
      });
      server.server.onerror = t.mock.fn();
      const metas = [];
      for (const change of [{}, { scopes: ["write"] }, { isMember: true }, { scopes: 5 }]) {
        Object.assign(state, change);
        metas.push((await call("premium"))._meta?.["daily-quota"]);
      }
      const spent = { ceiling: "writes", remaining: 0, resetsAt: MIDNIGHT };
      assert.deepEqual(metas, [undefined, undefined, spent, undefined]);
      const who = { user: "ada", tool: "premium" };
      assert.deepEqual(told, [
        { ...who, code: "insufficient_scope" },
        { ...who, code: "supporter_required" },
        { ...who, code: "quota_exceeded", ceiling: "writes" },
        { ...who, code: "check_failed" },
      ]);
      assert.equal(server.server.onerror.mock.callCount(), 5);
    });

    test("the tier picks the limits, also for the advisory after a settle", async (t) => {
      const tiered = policy({ rows: 1 });
      tiered.ceilings[3].tiers = { pro: 2 };
      const { ceilings } = meter({ policy: tiered });
      const tiers = ["free", "pro"];
      const { call } = await serve(t, { ceilings, tier: async () => tiers.shift() });
      const notes = ["same", "same"];
      assert.equal(codeOf(await call("save", { notes })), "quota_exceeded");
      assert.deepEqual((await call("save", { notes })).structuredContent, { saved: 1 });
    });

    test("a call spends from two guards or from neither, and once from the same ceilings", async (t) => {
      const { server, counts, ceilings } = notes(sdk);
      const team = meter({ policy: only({ calls: 1 }) });
      guard(server, { ceilings: team.ceilings, user: () => "team" });
      const tools = { save: { rows: 1 }, premium: { rows: 1 } };
      guard(server, { ceilings, user: () => "ada", tools });
      const { call } = await inMemory(t, sdk, server);
      const codes = [await call("save"), await call("save"), await call("search")].map(codeOf);
      assert.deepEqual(codes, [undefined, "quota_exceeded", "quota_exceeded"]);
      assert.deepEqual([await counts(), await team.counts("team")], [[0, 1, 1, 1], [1]]);
    });

    test("a set-up that would limit less than it seems to throws on connecting", async (t) => {
      const rows = { save: { rows: 1 }, premium: { rows: 1 } };
      const misspelt = { ...policy(), ceilings: [{ ...policy().ceilings[0], tools: ["serach"] }] };
      const ofReads = (counts) => {
        const ceilings = [{ name: "a", limit: 1, counts, tools: ["save", "search"] }];
        return { ceilings: meter({ policy: { ...policy(), ceilings } }).ceilings };
      };
      for (const [options, message] of [
        [ofReads("writes"), /"search" is a read, so the ceiling/],
        [ofReads("rows"), /"search" is a read, so the ceiling/],
        [{ tools: { ...rows, sav: { rows: 1, membersOnly: true } } }, /"sav" is in `tools`/],
        [{ tools: { sav: { rows: 1 }, premium: { rows: 1 } } }, /"save" is a write under/],
        [{ tools: { ...rows, sav: {} } }, /"sav" is in `tools`/],
        [{ ceilings: meter({ policy: misspelt }).ceilings }, /"serach" is in the policy/],
        [{ isMember: undefined }, /"premium" is membersOnly/],
        [{ tools: { save: { rows: 1 } } }, /"premium" is a write under a rows ceiling/],
        [{ tools: { ...rows, search: { write: true } } }, /"search" is a write/],
        [{ tools: { ...rows, search: { memberOnly: true } } }, /"memberOnly"/],
        [{ tools: { ...rows, search: { rows: 1 } } }, /"search" has `rows` and a readOnlyHint/],
        [{ tools: new Map() }, /options\.tools/],
        [{ scopes: () => [] }, /options\.writeScope/],
        [{ writescope: "notes:write" }, /"writescope"/],
        [{ user: "ada" }, /options\.user/],
      ]) {
        await assert.rejects(serve(t, options), { code: "bad-setup", message });
      }
      assert.throws(() => guard(notes(sdk).server.server, {}), { code: "bad-setup" });
    });
  });
}

test("SDK 1.x: tool() and registerToolTask() are guarded, and a task's refusal keeps its code", async (t) => {
  const [sdk, taskStore] = [SDKS["1.x"], new InMemoryTaskStore()];
  t.after(() => taskStore.cleanup());
  const capabilities = { tasks: { requests: { tools: { call: {} } } } };
  const { server, ran } = notes(sdk, {
    limits: { calls: 0 },
    serverOptions: { taskStore, capabilities },
  });
  server.tool("old", "An old way to register", annotations, () => ran.push("old"));
  const config = { annotations, execution: { taskSupport: "optional" } };
  server.experimental.tasks.registerToolTask("task", config, {
    createTask: () => ran.push("task"),
  });
  const { call, client } = await inMemory(t, sdk, server);

  const results = [await call("old"), await call("task")];
  for await (const message of client.experimental.tasks.callToolStream({ name: "task" })) {
    if (message.type === "result") results.push(message.result);
  }
  assert.deepEqual([results.map(codeOf), ran], [Array(3).fill("quota_exceeded"), []]);
});

for (const [version, clientSdk] of Object.entries(SDKS)) {
  test(`SDK 2.x: a result that is a list or a union suits a ${version} client`, async (t) => {
    const { server, register } = notes(SDKS["2.x"], { limits: { calls: 2 } });
    const union = z.union([z.object({ a: z.number() }), z.object({ b: z.number() })]);
    const giving = (structuredContent) => () => ({ content: [], structuredContent });
    register("list", { annotations, outputSchema: z.array(z.number()) }, giving([1]));
    register("union", { annotations, outputSchema: union }, giving({ b: 1 }));
    const { call } = await inMemory(t, clientSdk, server);
    const codes = [];
    for (const name of ["list", "union", "list", "union"]) codes.push(codeOf(await call(name)));
    assert.deepEqual(codes, [undefined, undefined, "quota_exceeded", "quota_exceeded"]);
  });
}
