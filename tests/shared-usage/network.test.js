// Hosts behind a network that delays requests past their time-out, and cuts connections.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { leaf, organization } from "../support/fixtures.js";
import { seeded } from "../support/random.js";
import { startRedis } from "../support/redis.js";
import { DRIVERS } from "../support/stores.js";
import { eventually, sharing, times, tokens } from "./sharing.js";

/** A request may reach the server long after its client has given up on that connection. */
async function startNetwork(port, fails) {
  const network = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    let sent = Promise.resolve();
    const inTurn = (send) => {
      sent = sent.then(() => fails() && setTimeout(250)).then(send);
    };
    for (const socket of [near, far]) socket.on("error", () => {});
    near.on("close", () => inTurn(() => far.end()));
    near.on("data", (request) => {
      inTurn(() => far.write(request));
      if (fails()) near.destroy();
    });
    far.on("data", (reply) => (fails() ? near.destroy() : near.write(reply)));
  }).listen(0, "127.0.0.1");
  await once(network.unref(), "listening");
  return network.address().port;
}

test("whatever is lost or late, the count comes to what was billed", async (t) => {
  const [redis, { below }] = [await startRedis(), seeded(7)];
  let [isStormy, billed] = [false, 0];
  const port = await startNetwork(redis.port, () => isStormy && below(30) === 0);
  const opened = await times(4, (at) => DRIVERS[at % 2 ? "redis" : "ioredis"](port));
  t.after(() => Promise.all([...opened.map(({ close }) => close()), redis.stop()]));
  const settings = organization({ lab: leaf({ limit: 1500 }) });
  const open = ({ store }) => sharing({ store, timeoutMs: 150 }, { settings });
  const hosts = opened.map(open);

  isStormy = true;
  await times(16, async (at) => {
    for (let answers = 0; answers < 50;) {
      const amount = 1 + below(5);
      const hold = await hosts[at % 4].hold(amount);
      assert.notEqual(hold.cause, "store-lost");
      if (hold.code === "check_failed") await setTimeout(5);
      else answers++;
      if (!hold.allowed) continue;
      const isBilled = below(5) > 0;
      billed += isBilled ? amount : 0;
      await (isBilled ? hold.settle(tokens(amount)) : hold.release());
    }
  });
  isStormy = false;

  assert.ok(billed > 1000 && billed <= 1500, `${billed}`);
  for (const host of [...hosts, open(opened[0])]) {
    await eventually(async () => assert.deepEqual(await host.counts(), [billed]));
  }
});
