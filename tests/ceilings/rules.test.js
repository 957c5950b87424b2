import assert from "node:assert/strict";
import { test } from "node:test";
import { createCeilings, memoryStore } from "daily-quota/ceilings";
import { meter, passed, policy, repeat } from "../support/ceilings.js";

const limited = (limits) => meter({ policy: policy(limits) });
const only = (ceilings, fields) => meter({ policy: { ...policy(), ceilings, ...fields } });

test("a policy's own wording gives the reference sentences to the letter", async () => {
  const { read, write } = only([
    { name: "calls", limit: 500, counts: "calls", unit: "Miles calls" },
    {
      name: "writes",
      limit: 100,
      counts: "writes",
      about: "changes to your Miles wallet",
      unit: "writes",
      stillWorks:
        "Reading your wallet still works, so you can keep asking questions, just not recording answers until then.",
    },
  ]);
  assert.equal(
    (await repeat(410, () => read("read", "bo"))).at(-1).advisory,
    "410 of today's 500 Miles calls used. It resets at midnight Pacific.",
  );
  assert.equal(
    (await repeat(101, write)).at(-1).message,
    "You've hit today's limit for changes to your Miles wallet (100 writes). It resets at midnight Pacific. Reading your wallet still works, so you can keep asking questions, just not recording answers until then.",
  );
});

test("the advisory starts at 401 of 500, and the 500th call passes", async () => {
  const answers = await repeat(501, meter().read);
  assert.equal(
    answers.findIndex(({ advisory }) => advisory),
    400,
  );
  assert.equal(passed(answers), 500);
  assert.equal(
    answers[500].message,
    "You've hit today's limit for tool calls (500 calls). It resets at midnight Pacific. No tool can be called for now, and everything already saved is still there.",
  );
});

test("the advisory names each ceiling past 80%, whether or not the call spent from it", async () => {
  const { read, write } = limited({ search: 1 });
  await write(801);
  assert.equal(
    (await read("search")).advisory,
    "1 of today's 1 call to search used. 801 of today's 1,000 changed records used. It resets at midnight Pacific.",
  );
});

test("the broadest ceiling that refuses is named", async () => {
  const all = [
    { name: "tool calls", counts: "calls", tools: ["save"] },
    ...["rows", "writes", "calls"].map((counts) => ({ name: counts, counts })),
  ].map((ceiling) => ({ ...ceiling, limit: 0 }));
  for (const [index, { name }] of all.entries()) {
    assert.equal((await only(all.slice(0, index + 1)).write()).ceiling, name);
  }
});

test("a ceiling for some tools covers only their calls of its own kind", async () => {
  const ceilings = ["writes", "rows"].map((counts) => ({
    name: counts,
    limit: 9,
    counts,
    tools: ["save"],
  }));
  const { read, write, counts, ceilings: own } = only(ceilings);
  const other = await own.charge({ user: "ada", tool: "other", write: true });
  assert.equal(passed([other, await read("save"), await write(4)]), 3);
  assert.deepEqual(await counts(), [1, 4]);
});

test("a rows refusal gives the batch, what remains, and whether waiting helps", async () => {
  const { write } = meter();
  await write(990);
  assert.equal(
    (await write(1000)).message,
    "This call would pass today's limit for changed records (1,000 records). It would have changed 1,000 records, and 10 remain. Nothing was written. The limit resets at midnight Pacific. A batch of up to 10 still fits. Reading still works.",
  );
  assert.match((await write(1001)).message, /Pacific, but waiting will not help/);
  await write(9);
  assert.match((await write(2)).message, /and 1 remains\..* A batch of 1 still fits/);
  await write(1);
  assert.match(
    (await write(1)).message,
    /1 record, and 0 remain\..*Pacific\. Reading still works\.$/,
  );
});

test("waiting will not help a batch that no day fits, whichever ceiling is named", async () => {
  const { write } = limited({ writes: 1 });
  await write();
  const { ceiling, message } = await write(1001);
  assert.equal(ceiling, "writes");
  assert.match(
    message,
    /will not help: this call is larger than the whole limit for changed records/,
  );
});

test("a ceiling that a call just fits is not named, and one at just 80% is not advised of", async () => {
  const { write } = limited({ calls: 5, writes: 4, rows: 10 });
  await repeat(3, write);
  assert.equal((await write(8)).ceiling, "rows");
  assert.equal(
    (await write(5)).advisory,
    "4 of today's 4 writes used. It resets at midnight Pacific.",
  );
});

test("a limit of 0 promises no reset", async () => {
  const { message } = await limited({ writes: 0 }).write();
  assert.match(message, /Waiting will not help/);
  assert.doesNotMatch(message, /resets/);
});

test("a ceiling's own stillWorks gives way when another spent ceiling would make it false", async () => {
  const stillWorks = "Own words.";
  const own = policy({ search: 1, writes: 1, rows: 1 }).ceilings.map((one) => ({
    ...one,
    stillWorks,
  }));
  const { read, write } = only(own);
  const ending = ({ message }) => message.split("Pacific. ")[1];
  await read("search", "bo");
  assert.equal(ending(await read("search", "bo")), stillWorks);
  await write();
  assert.equal(ending(await write()), stillWorks);
  await read("search");
  assert.equal(ending(await write()), "Reading still works, except with search.");
  assert.equal(ending(await read("search")), "Reading still works, except with search.");
});

test("what still works names every tool that is spent, and no batch that another ceiling stops", async () => {
  const spent = (name, counts, tools) => ({
    name,
    limit: 0,
    counts,
    tools,
    stillWorks: "All else.",
  });
  const { read } = only([spent("a", "calls", ["a", "b"]), spent("c", "writes", ["b", "c"])]);
  assert.match((await read("a")).message, /Every tool still works except a, b and c\.$/);
  const rows = { name: "rows", limit: 5, counts: "rows", stillWorks: "Send fewer." };
  const { write } = only([rows, spent("save", "writes", ["save"])]);
  assert.match(
    (await write(6)).message,
    /whole limit for changed records\. Reading still works\.$/,
  );
});

test("a smaller batch is offered although a ceiling on another tool is spent", async () => {
  const { message } = await limited({ search: 0, rows: 5 }).write(6);
  assert.match(
    message,
    /A batch of up to 5 still fits\. Reading still works, except with search\.$/,
  );
});

test("the reset is named by the clock's real reading in a concrete zone", async () => {
  const ceilings = [{ name: "calls", limit: 1, counts: "calls" }];
  for (const [reset, timeZone, words] of [
    ["02:30", "America/Chicago", "03:00 America/Chicago"],
    ["12:00", "+05:30", "noon UTC+05:30"],
  ]) {
    const { read, clock } = only(ceilings, { reset, timeZone, zoneLabel: undefined });
    clock.now = "2026-03-08T00:00:00Z";
    assert.ok((await read()).advisory.endsWith(`It resets at ${words}.`));
  }
});

test("a malformed call or clock is check_failed, and spends nothing", async () => {
  const { ceilings, counts, clock, read } = meter();
  const good = { user: "ada", tool: "save", write: true, rows: 1 };
  const faults = {
    user: [undefined, "", 7, "x".repeat(1025)],
    tool: [undefined],
    tier: [1, {}],
    write: [undefined, "false"],
    rows: [undefined, -1, 1.5, "1", Number.NaN],
  };
  for (const [field, values] of Object.entries(faults)) {
    for (const value of values) {
      const { code, message } = await ceilings.charge({ ...good, [field]: value });
      assert.deepEqual([code, message.includes(`Its ${field} is`)], ["check_failed", true]);
    }
  }
  assert.equal((await ceilings.charge()).code, "check_failed");
  assert.deepEqual(await counts(), [0, 0, 0, 0]);
  await assert.rejects((await read()).settle({ rows: -1 }), { code: "bad-call" });
  clock.now = Number.NaN;
  assert.equal((await read()).cause.code, "bad-time");
});

test("a bad policy is refused with the place of its fault", () => {
  const ceiling = (fields) => ({ ceilings: [{ name: "a", limit: 1, counts: "calls", ...fields }] });
  for (const [path, fields] of [
    ["timezone", { timezone: "UTC" }],
    ["timeZone", { timeZone: "PST" }],
    ["reset", { reset: "24:00" }],
    ["name", { name: "" }],
    ["zoneLabel", { zoneLabel: null }],
    ["ceilings", { ceilings: [] }],
    ["ceilings[0]", { ceilings: [5] }],
    ["ceilings[0].tool", ceiling({ tool: ["a"] })],
    ["ceilings[0].tools", ceiling({ tools: [] })],
    ["ceilings[0].tools", ceiling({ tools: new Set("a") })],
    ["ceilings[0].tools[0]", ceiling({ tools: [1] })],
    ["ceilings[0].limit", ceiling({ limit: "5" })],
    ["ceilings[0].limit", ceiling({ limit: Number.POSITIVE_INFINITY })],
    ["ceilings[0].per", ceiling({ per: "year" })],
    ["ceilings[0].per", ceiling({ per: null })],
    ["ceilings[0].on", ceiling({ on: 1 })],
    ["ceilings[0].on", ceiling({ per: "month", on: 32 })],
    ["ceilings[0].tiers", ceiling({ tiers: new Map([["free", 0]]) })],
    ["ceilings[0].tiers.pro", ceiling({ tiers: { pro: -1 } })],
    ["ceilings[0].counts", ceiling({ counts: "call" })],
    ["ceilings[1].name", { ceilings: [...ceiling().ceilings, ...ceiling().ceilings] }],
  ]) {
    const create = () =>
      createCeilings({ policy: { ...policy(), ...fields }, store: memoryStore() });
    assert.throws(create, { code: "bad-policy", path: `policy.${path}` });
  }
  assert.throws(() => createCeilings({ store: memoryStore() }), { code: "bad-policy" });
  assert.throws(() => only(policy().ceilings, { name: "x".repeat(1025) }), { code: "too-large" });
  assert.throws(() => only(Array(1001).fill(0)), { code: "too-large" });
});

test("after a trap the call fails closed, the counts survive, and the next call works", async (t) => {
  const { read, counts } = limited({ calls: 1 });
  await read();
  const decode = t.mock.method(TextDecoder.prototype, "decode", () => assert.fail("beneath wasm"));
  const trapped = await read();
  decode.mock.restore();
  assert.deepEqual([trapped.code, trapped.cause.code], ["check_failed", "internal-error"]);
  assert.deepEqual([(await read()).code, await counts()], ["quota_exceeded", [0, 1, 0, 0]]);
});
