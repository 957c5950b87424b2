import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import Database from "better-sqlite3";
import { memoryStore, sqliteStore } from "daily-quota/ceilings";
import { MIDNIGHT, MORNING, meter } from "../support/ceilings.js";

const stored = () =>
  new Database(":memory:").exec(readFileSync("tests/cases/sqlite-v1.sql", "utf8"));
const rows = (db) => db.prepare("SELECT count(*) FROM daily_quota_counters").pluck().get();
const TWO_DAYS_ON = "2026-06-12T18:00:00Z";

test("SQLite: layout 1 opens whole, and a later layout is refused", async () => {
  const db = stored().defaultSafeIntegers();
  assert.deepEqual(await meter({ store: sqliteStore(db) }).counts(), [0, 9, 0, 40]);
  db.exec("UPDATE daily_quota_format SET version = 2");
  assert.throws(() => sqliteStore(db), { code: "bad-store" });
  assert.equal(db.inTransaction, false);
});

test("SQLite: past days expire", async () => {
  const db = stored();
  const { clock, read } = meter({ store: sqliteStore(db) });
  clock.now = TWO_DAYS_ON;
  await read();
  assert.equal(rows(db), 1);
});

test("SQLite: a failed write, an open transaction and a closed handle each spend nothing", async () => {
  const db = stored();
  const { write, counts } = meter({ store: sqliteStore(db) });
  db.exec(`CREATE TRIGGER full BEFORE INSERT ON daily_quota_counters WHEN new.ceiling = 'rows'
    BEGIN SELECT raise(ABORT, 'disk full at /secret'); END`);
  const failed = await write();
  assert.deepEqual([failed.code, failed.cause.message], ["check_failed", "disk full at /secret"]);
  assert.doesNotMatch(failed.message, /secret/);
  db.exec("BEGIN");
  assert.deepEqual([(await write(0)).code, db.inTransaction], ["check_failed", true]);
  assert.deepEqual(await counts(), [0, 9, 0, 40]);
  db.close();
  assert.equal((await write(0)).code, "check_failed");
});

test("memory: past days expire", async () => {
  const { clock, read, counts } = meter();
  for (clock.now of [MORNING, TWO_DAYS_ON]) await read();
  clock.now = MORNING;
  assert.deepEqual(await counts(), [0, 0, 0, 0]);
});

test("memory: a large day is dropped at the reset, and a clock behind it fails closed", async () => {
  const store = memoryStore();
  const [ahead, behind] = [meter({ store }), meter({ store })];
  const late = await behind.write(5);
  for (let user = 0; user < 10_000; user++) await ahead.read("read", `user-${user}`);
  ahead.clock.now = MIDNIGHT;
  await ahead.write(1);
  await late.settle({ rows: 9 });
  assert.equal((await behind.write()).code, "check_failed");
  assert.deepEqual(await ahead.counts(), [0, 1, 1, 1]);
});
