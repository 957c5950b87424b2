import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import Database from "better-sqlite3";
import { sqliteStore } from "daily-quota/ceilings";
import { MIDNIGHT, MORNING, meter, passed, policy, repeat } from "../support/ceilings.js";
import { temporaryFolder } from "../support/folder.js";

const OPENERS = {
  "node:sqlite": (path) => new DatabaseSync(path, { timeout: 60_000 }),
  "node:sqlite, arrays of bigints": (path) =>
    new DatabaseSync(path, { returnArrays: true, readBigInts: true }),
  "better-sqlite3, bigints": (path) =>
    new Database(path, { timeout: 60_000 }).defaultSafeIntegers(),
};

const first = (db, sql) => Number(Object.values(db.prepare(sql).get())[0]);

for (const [driver, open] of Object.entries(OPENERS)) {
  /** Two handles on a file of layout 1, where ada has made 9 calls and changed 40 rows. */
  function stored(t) {
    const path = join(temporaryFolder(), "counts.db");
    const [db, other] = [open(path), open(path)];
    db.exec(readFileSync("tests/cases/sqlite-v1.sql", "utf8"));
    t.after(() => [db, other].map((handle) => (handle.isOpen ?? handle.open) && handle.close()));
    return [db, other];
  }

  test(`${driver}: layout 1 opens whole, under any schedule, and its process then refuses`, async (t) => {
    const [db, old] = stored(t);
    const oldRead = old.prepare("SELECT ceiling, used FROM daily_quota_counters");
    const moved = { ...policy({ calls: 12 }), reset: "05:00" };
    const { read, counts, ceilings } = meter({ store: sqliteStore(db), policy: moved });
    assert.deepEqual(await counts(), [0, 9, 0, 40]);
    const answers = await repeat(50, read);
    assert.deepEqual([passed(answers), answers[3].resetsAt], [3, MIDNIGHT]);
    assert.deepEqual(await ceilings.top({ ceiling: "rows" }), [{ user: "ada", used: 40 }]);
    assert.throws(() => oldRead.all(), /no such table/);
    assert.equal(first(old, "SELECT version FROM daily_quota_format"), 2);
  });

  test(`${driver}: a later layout, or one that cannot be read, is refused`, (t) => {
    const [db] = stored(t);
    for (const version of [3, "'many'"]) {
      db.exec(`UPDATE daily_quota_format SET version = ${version}`);
      assert.throws(() => sqliteStore(db), { code: "bad-store" });
    }
  });

  test(`${driver}: a lock is waited for with the event loop running, and no longer than asked`, async (t) => {
    const [db, other] = stored(t);
    const patience = first(db, "PRAGMA busy_timeout");
    other.exec("BEGIN EXCLUSIVE");
    const store = sqliteStore(db);
    const [hasty, patient] = [50, 60_000].map((timeoutMs) => meter({ store, timeoutMs }));
    const waiting = Promise.all([patient.write(1), patient.write(2)]);
    const { code, cause } = await hasty.write(100);
    assert.deepEqual([code, cause.code], ["check_failed", "timeout"]);
    other.exec("COMMIT");
    const [charge] = await waiting;

    other.exec("BEGIN IMMEDIATE");
    const settling = charge.settle({ rows: 11 });
    await setTimeout(10);
    other.exec("COMMIT");
    await settling;
    assert.deepEqual(await patient.counts(), [0, 11, 2, 53]);
    assert.equal(first(db, "PRAGMA busy_timeout"), patience);
  });

  test(`${driver}: a failed write, an open transaction and a closed handle each spend nothing`, async (t) => {
    const [db] = stored(t);
    const { write, counts } = meter({ store: sqliteStore(db) });
    const charge = await write(10);
    db.exec(`CREATE TRIGGER full BEFORE UPDATE ON daily_quota_counts WHEN new.ceiling = 'rows'
      BEGIN SELECT raise(ABORT, 'disk full at /secret'); END`);
    const failed = await write();
    assert.deepEqual([failed.code, failed.cause.message], ["check_failed", "disk full at /secret"]);
    assert.doesNotMatch(failed.message, /secret/);
    await assert.rejects(charge.settle({ rows: 0 }), /disk full/);
    db.exec("DROP TRIGGER full; BEGIN");
    assert.equal((await write()).code, "check_failed");
    db.exec("COMMIT");
    await charge.settle({ rows: 0 });
    assert.deepEqual(await counts(), [0, 10, 1, 40]);
    db.close();
    assert.equal((await write()).code, "check_failed");
  });
}

test("rows of a shape that is not known are never no usage", async () => {
  const db = new DatabaseSync(":memory:");
  let reshape = (row) => row;
  const prepare = (sql) => {
    const statement = db.prepare(sql);
    const shape = (row) => (sql.includes("daily_quota_counts") ? reshape(row) : row);
    return {
      run: statement.run.bind(statement),
      all: (...values) => statement.all(...values).map(shape),
    };
  };
  const { read } = meter({ store: sqliteStore({ exec: (sql) => db.exec(sql), prepare }) });
  await read();
  for (reshape of [() => ({}), (row) => ({ row }), (row) => ({ ...row, used: null })]) {
    assert.equal((await read()).cause.code, "bad-store");
  }
});

test("over 90 days the tables stay flat, and a policy that is no longer used leaves nothing", async () => {
  const db = new DatabaseSync(":memory:");
  const store = sqliteStore(db);
  const abandoned = meter({ store, policy: policy({}, "abandoned") });
  for (let user = 0; user < 600; user++) await abandoned.read("read", `user ${user}`);
  const { clock, read } = meter({ store });
  for (let day = 0; day < 90; day++) {
    clock.now = Date.parse(MORNING) + day * 86_400_000;
    await repeat(3, read);
  }
  const sizes = ["counts", "windows"].map((table) =>
    first(db, `SELECT count(*) FROM daily_quota_${table}`),
  );
  assert.deepEqual(sizes, [7, 7]);
});
