// Redis when it stalls, loses a reply or loses its data.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { redisStore } from "daily-quota/ceilings";
import { Redis } from "ioredis";
import { createClient, RESP_TYPES } from "redis";
import { meter, passed, repeat } from "../support/ceilings.js";
import { seeded } from "../support/random.js";
import { startProxy, startRedis } from "../support/redis.js";
import { DRIVERS } from "../support/stores.js";

const KEY = "daily-quota:v2:notes:ada";
const PATIENT = 30_000;

/** A server of the test's own. Each `join` is another process, as far as the store can tell. */
async function served(t, driver = "ioredis") {
  const server = await startRedis();
  t.after(() => server.stop("SIGKILL"));
  async function join(port = server.port) {
    const { store, handle, close } = await DRIVERS[driver](port);
    t.after(close);
    const hasty = meter({ store, timeoutMs: 100 });
    return { client: handle, hasty, ...meter({ store, timeoutMs: PATIENT }) };
  }
  return { server, join, ...(await join()) };
}

/** Asks until the client has reconnected. */
async function onceBack(ask) {
  for (;;) {
    const answer = await ask().catch(() => undefined);
    if (answer && answer.code !== "check_failed") return answer;
    await setTimeout(20);
  }
}

const together = (length, call) => Promise.all(Array.from({ length }, call));

for (const driver of ["redis", "ioredis"]) {
  describe(driver, () => {
    test("calls that time out on a stalled server spend nothing, and a settle counts once", async (t) => {
      const { server, write, hasty, counts } = await served(t, driver);
      const charge = await onceBack(() => hasty.write(50));
      server.signal("SIGSTOP");
      const refused = await together(20, () => hasty.write(10));
      await assert.rejects(hasty.ceilings.grant("ada", { ceiling: "rows", amount: 500 }));
      await assert.rejects(charge.settle({ rows: 20 }), { code: "timeout" });
      server.signal("SIGCONT");
      assert.deepEqual([...new Set(refused.map(({ cause }) => cause.code))], ["timeout"]);
      await onceBack(() => charge.settle({ rows: 20 }).then(counts));
      assert.deepEqual(await counts(), [0, 1, 1, 20]);
      assert.equal((await write(981)).remaining, 980);
    });

    test("a charge that ran, and whose reply was lost, counts as its caller was told", async (t) => {
      const { server, join } = await served(t, driver);
      const proxy = await startProxy(server.port);
      const { write, counts } = await join(proxy.port);
      await counts();
      proxy.dropNextReply();
      // ioredis sends it again, and redis rejects it.
      const { code } = await write(600);
      assert.equal(code, driver === "ioredis" ? undefined : "check_failed");
      assert.deepEqual(await onceBack(counts), code ? [0, 0, 0, 0] : [0, 1, 1, 600]);

      const charge = await write(300);
      proxy.dropNextReply();
      const settling = charge.settle({ rows: 100 });
      await Promise.all([settling, onceBack(counts)]);
      assert.equal((await counts())[3], code ? 100 : 700);
    });

    test("with connections cut at random, each count is what its callers were told", async (t) => {
      const { server, join } = await served(t, driver);
      const proxy = await startProxy(server.port);
      const processes = [await join(proxy.port), await join(proxy.port)];
      const next = seeded(16).below;
      const told = { ada: [0, 0, 0, 0], bo: [0, 0, 0, 0] };
      const call = async () => {
        const [user, rows, really] = [next(2) ? "ada" : "bo", next(30), next(30)];
        const charge = await processes[next(2)].write(rows, user);
        if (next(40) === 0) proxy.dropNextReply();
        if (!charge.allowed) return setTimeout(10);
        await onceBack(() => charge.settle({ rows: really }).then(() => true));
        told[user] = told[user].map((count, at) => count + [0, 1, 1, really][at]);
      };
      await together(16, () => repeat(15, call));
      for (const user of ["ada", "bo"]) {
        for (const { counts } of processes) await onceBack(() => counts(user));
        assert.deepEqual(await onceBack(() => processes[0].counts(user)), told[user]);
      }
    });

    test("while the server is down calls fail at once, and service resumes", async (t) => {
      const { server, write, counts } = await served(t, driver);
      await write();
      await server.stop();
      assert.equal(passed(await repeat(20, write)), 0);
      await server.start();
      await onceBack(write);
      assert.deepEqual(await counts(), [0, 2, 2, 2]);
    });

    test("after a restart with nothing saved, a runaway stays stopped and others go on", async (t) => {
      const { server, join, write } = await served(t, driver);
      await Promise.all([write(1000), write(5, "bo")]);
      await server.stop("SIGKILL");
      await server.start();
      assert.equal((await onceBack(() => write(1, "bo"))).allowed, true);
      assert.equal((await write()).code, "quota_exceeded");
      assert.deepEqual(await (await join()).counts(), [0, 1, 1, 1000]);
    });
  });
}

test("calls that wait while ioredis connects are never sent once they have timed out", async (t) => {
  const { server, join } = await served(t);
  server.signal("SIGSTOP");
  const { hasty, counts } = await join();
  assert.equal(passed(await together(20, () => hasty.write(10))), 0);
  server.signal("SIGCONT");
  assert.deepEqual([await counts(), server.command("exists", KEY)], [[0, 0, 0, 0], "0"]);
});

test("a stalled server drops a late charge, although its process has gone", async (t) => {
  const { server, join, client, hasty, counts } = await served(t);
  await counts();
  server.signal("SIGSTOP");
  await hasty.write(10);
  client.disconnect();
  await setTimeout(50);
  server.signal("SIGCONT");
  assert.deepEqual(await (await join()).counts(), [0, 0, 0, 0]);
});

test("an evicted count is brought back once, with its grant and with what was charged since", async (t) => {
  const { server, join, write, counts, ceilings } = await served(t);
  const [second, fresh] = [await join(), await join()];
  await ceilings.grant("ada", { ceiling: "rows", amount: 100 });
  const lost = await write(900);
  await second.counts();
  server.command("del", KEY);
  await fresh.write(30);
  for (const seen of [counts, second.counts, counts])
    assert.deepEqual(await seen(), [0, 2, 2, 930]);
  await lost.settle({ rows: 950 });
  assert.equal((await fresh.write(500)).remaining, 120);
});

test("a count from an older snapshot is brought back up", async (t) => {
  const { server, write, counts } = await served(t);
  await write(100);
  server.command("save");
  await write(900);
  await server.stop("SIGKILL");
  await server.start();
  assert.deepEqual(await onceBack(counts), [0, 2, 2, 1000]);
});

test("another process's settle or reset is not taken for a loss", async (t) => {
  const { server, join, write, counts } = await served(t);
  const other = await join();
  const charge = await other.write(900);
  await counts();
  await charge.settle({ rows: 850 });
  assert.deepEqual(await counts(), [0, 1, 1, 850]);
  for (const isLost of [false, true]) {
    await write(900);
    if (isLost) server.command("flushall");
    await (await join()).ceilings.reset("ada");
    assert.deepEqual(await counts(), [0, 0, 0, 0]);
  }
});

test("a full server refuses, and its counts are exact afterwards", async (t) => {
  const { server, write, counts } = await served(t);
  await write(5);
  server.command("config", "set", "maxmemory", "1");
  assert.match((await write(7)).cause.message, /OOM/);
  server.command("config", "set", "maxmemory", "0");
  assert.deepEqual(await counts(), [0, 1, 1, 5]);
});

test("a charge is one command, calls at one moment share it, and a key stays small", async (t) => {
  const { server, client, write } = await served(t);
  await write();
  const send = t.mock.method(client, "sendCommand");
  await together(20, () => write());
  assert.ok(Number(server.command("strlen", KEY)) < 200);
  await repeat(2, () => write(1, "bo"));
  const commands = send.mock.calls.map((call) => call.arguments[0].name);
  assert.deepEqual(commands, ["evalsha", "evalsha", "evalsha"]);
  assert.equal(Math.round((await client.ttl(KEY)) / 3600), 30);
});

test("a damaged key fails the check for its user alone, and nothing is written", async (t) => {
  const { client, write } = await served(t);
  await client.set(KEY, "many");
  const [damaged, sound] = await Promise.all([write(), write(1, "bo")]);
  assert.deepEqual([damaged.cause.code, sound.allowed], ["bad-store", true]);
  assert.equal(await client.get(KEY), "many");
});

test("a reply that cannot be read is never no usage", async () => {
  for (const reply of [null, "OK", [], [1, 1, 0], [1, 8, 0, 1, 0, 0, 0, null, 0, 0]]) {
    const answer = async () => reply;
    const { read } = meter({ store: redisStore({ eval: answer, evalSha: answer }) });
    assert.equal((await read()).cause.code, "bad-store");
  }
});

test("a client's key prefix, lazy connection or buffers change nothing", async (t) => {
  const { server } = await served(t);
  const prefixed = new Redis(server.port, "127.0.0.1", { keyPrefix: "app[1]:", lazyConnect: true });
  const plain = await createClient({ socket: { host: "127.0.0.1", port: server.port } }).connect();
  for (const client of [prefixed, plain.withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer })]) {
    const { write, ceilings } = meter({ store: redisStore(client), timeoutMs: PATIENT });
    await write(3);
    assert.deepEqual(await ceilings.top({ ceiling: "rows" }), [{ user: "ada", used: 3 }]);
  }
  prefixed.disconnect();
  plain.destroy();
});
