import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { after, test } from "node:test";
import { redisStore } from "daily-quota/ceilings";
import { Cluster, Redis } from "ioredis";
import { MIDNIGHT, MORNING, meter, policy } from "../support/ceilings.js";
import { workspace } from "../support/cli.js";
import { freePort, startCluster, startRedis } from "../support/redis.js";
import { DRIVERS } from "../support/stores.js";

const [redis, cluster] = await Promise.all([startRedis(), startCluster(2)]);
after(() => Promise.all([redis.stop(), cluster.stop()]));

const tiered = policy();
tiered.ceilings[3].tiers = { pro: 5000 };
const text = JSON.stringify(tiered, null, 2);

for (const [driver, port] of [
  ["node:sqlite"],
  ["redis", redis.port],
  ["redis cluster", cluster.port],
]) {
  test(`${driver}: an operator finds a user, grants them more, and resets them`, async (t) => {
    const { folder, run } = workspace({ "policy.json": `\ufeff${text.replaceAll("\n", "\r\n")}` });
    const { store, close } = await DRIVERS[driver](port ?? join(folder, "counts.db"));
    t.after(close);
    const { write } = meter({ store, timeoutMs: 30_000 });
    const place = port ? `--redis redis://127.0.0.1:${port}` : "--sqlite counts.db";
    const ask = async (words) => {
      const { status, stdout, stderr } = await run(
        `ceilings ${words} --policy policy.json ${place} --now ${MORNING}`,
      );
      assert.deepEqual([status, stderr], [0, ""]);
      return stdout;
    };
    assert.match(await ask("top"), /^Nobody has used anything under "notes"/);
    await Promise.all([write(1000), write(3, "\x1b[2Jbo")]);

    assert.match(await ask("top"), /rows\W+ada\W+1,000\W+rows\W+\\u001b\[2Jbo\W+3\b/);
    assert.deepEqual(JSON.parse(await ask("top --ceiling rows --count 1 --json")), [
      { user: "ada", used: 1000 },
    ]);
    assert.match(
      await ask("grant --user ada --ceiling rows --amount 1,500"),
      /rows\W+1,000\W+2,500\W+1,500\b.*2026-06-11 07:00 UTC/,
    );
    assert.equal((await write(1501)).remaining, 1500);
    const [, , , rows] = JSON.parse(await ask("usage --user ada --tier pro --json"));
    assert.deepEqual(rows, {
      name: "rows",
      used: 1000,
      limit: 6500,
      extra: 1500,
      resetsAt: MIDNIGHT,
    });
    assert.match(await ask("reset --user ada"), /^Cleared.*rows\W+0\W+1,000/s);
    assert.equal((await write(1000)).allowed, true);
  });
}

test("a key prefix in the URL finds the counts of a client that has one", async (t) => {
  const { run } = workspace({ "policy.json": text });
  const host = "127.0.0.1";
  for (const [port, client] of [
    [redis.port, new Redis(redis.port, host, { keyPrefix: "app:" })],
    [cluster.port, new Cluster([{ host, port: cluster.port }], { keyPrefix: "app:" })],
  ]) {
    t.after(() => client.disconnect());
    await meter({ store: redisStore(client), timeoutMs: 30_000 }).write(7, "cy");
    const place = `--policy policy.json --redis redis://${host}:${port}?keyPrefix=app:`;
    const { stdout } = await run(`ceilings top --ceiling rows --json ${place} --now ${MORNING}`);
    assert.deepEqual(JSON.parse(stdout), [{ user: "cy", used: 7 }]);
  }
});

test("a look at layout 1 leaves the file to the server that still runs on it", async () => {
  const { folder, run } = workspace({ "policy.json": text });
  using db = new DatabaseSync(join(folder, "counts.db"));
  db.exec(readFileSync("tests/cases/sqlite-v1.sql", "utf8"));
  const layout = () => db.prepare("SELECT version FROM daily_quota_format").get().version;
  const rowsAfter = async (words) => {
    const place = `--policy policy.json --sqlite counts.db --now ${MORNING} --json`;
    return JSON.parse((await run(`ceilings ${words} ${place}`)).stdout).at(-1).used;
  };
  for (const words of ["usage --user ada", "top --ceiling rows"]) {
    assert.deepEqual([await rowsAfter(words), layout()], [40, 1]);
  }
  const granted = await rowsAfter("grant --user ada --ceiling rows --amount 5");
  assert.deepEqual([granted, layout()], [40, 2]);
});

test("a slip is an error that names it, and is never no usage", async () => {
  const { folder, run } = workspace({
    "policy.json": text,
    "bad.json": text.replace("500", '"500"'),
  });
  new DatabaseSync(join(folder, "other.db")).exec("CREATE TABLE notes (text)");
  const [url, closed] = [redis.port, await freePort()].map((port) => `127.0.0.1:${port}`);
  const usage = "usage --user ada --policy policy.json";
  const grant = `grant --user ada --policy policy.json --redis redis://${url}`;
  for (const [words, message] of [
    [usage, /needs one of --sqlite FILE and --redis URL/],
    [`${usage} --sqlite missing.db`, /missing\.db could not be read/],
    [`${usage} --sqlite policy.json`, /policy\.json could not be read: file is not a database/],
    [`${usage} --sqlite other.db`, /expected a database of ceilings/],
    [`${usage} --redis ${url}`, /--redis is not a URL/],
    [
      `${usage} --redis redis://:secret@${closed}`,
      /^(?!.*secret).*could not be reached: .*ECONNREFUSED/,
    ],
    [`${usage} --redis redis://${url}/99`, /DB index is out of range/],
    [
      "top --policy bad.json --sqlite other.db",
      /bad\.json:17: policy\.ceilings\[1]\.limit is "500"/,
    ],
    [`${grant} --amount 5`, /ceiling is missing, expected one of "search", "calls"/],
    [`${grant} --ceiling rows --amount -5`, /Expected a whole number/],
  ]) {
    const { status, stdout, stderr } = await run(`ceilings ${words}`);
    assert.deepEqual([status, stdout], [2, ""], words);
    assert.match(stderr, message);
  }
  assert.equal(existsSync(join(folder, "missing.db")), false);
});
