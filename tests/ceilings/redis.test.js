import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { redisStore } from "daily-quota/ceilings";
import { MIDNIGHT, meter, repeat } from "../support/ceilings.js";
import { startRedis } from "../support/redis.js";
import { DRIVERS } from "../support/stores.js";

const KEY = `daily-quota:v1:notes:${Date.parse(MIDNIGHT)}:ada`;

async function connected(t, driver = "ioredis") {
  const server = await startRedis();
  const { store, handle, close } = await DRIVERS[driver](server.port);
  t.after(() => {
    close();
    return server.stop();
  });
  return { server, client: handle, ...meter({ store, timeoutMs: 1000 }) };
}

for (const driver of ["redis", "ioredis"]) {
  test(`${driver}: a hung or stopped server fails the check, and service resumes`, async (t) => {
    const { server, write, counts } = await connected(t, driver);
    await write();
    server.signal("SIGSTOP");
    const hung = await write();
    server.signal("SIGCONT");
    assert.deepEqual([hung.code, hung.cause.code], ["check_failed", "timeout"]);
    assert.equal((await write()).allowed, true);

    await server.stop();
    await setTimeout(20);
    for (const { code } of await repeat(20, write)) assert.equal(code, "check_failed");
    await server.start();
    while (!(await write()).allowed) await setTimeout(20);
    const [, calls] = await counts();
    assert.ok(calls >= 4 && calls < 10, `the refused calls spent: ${calls}`);
  });
}

test("a charge is one command", async (t) => {
  const { client, write } = await connected(t);
  await client.ping();
  const send = t.mock.method(client, "sendCommand");
  await repeat(3, write);
  const commands = send.mock.calls.map((call) => call.arguments[0].name);
  assert.deepEqual(commands, ["eval", "evalsha", "evalsha"]);
});

test("a settle that the client sends twice counts once", async (t) => {
  const { client } = await connected(t);
  const resending = {
    defineCommand() {},
    evalsha: (...words) => client.evalsha(...words),
    async eval(...words) {
      if (words.at(-1).startsWith("settled:")) await client.eval(...words);
      return client.eval(...words);
    },
  };
  const { write, counts } = meter({ store: redisStore(resending) });
  await write(100);
  await (await write(50)).settle({ rows: 20 });
  assert.deepEqual(await counts(), [0, 2, 2, 120]);
});

test("counters of layout 1 open whole, and a new day's expire after it", async (t) => {
  const { client, write, counts } = await connected(t);
  await write(7, "bo");
  const created = KEY.replace(/ada$/, "bo");
  assert.deepEqual(await client.hgetall(created), {
    "used:calls": "1",
    "used:writes": "1",
    "used:rows": "7",
  });
  assert.equal(Math.round((await client.ttl(created)) / 3600), 30);
  await client.hset(KEY, { "used:search": 3, "used:calls": 9, "settled:1": 1 });
  assert.deepEqual(await counts(), [3, 9, 0, 0]);
});

test("a damaged counter fails the check, and nothing is written", async (t) => {
  const { client, write } = await connected(t);
  await client.hset(KEY, "used:rows", "many");
  assert.equal((await write()).code, "check_failed");
  assert.deepEqual(await client.hkeys(KEY), ["used:rows"]);
});
