import type { Sqlite, Tables } from "../stores/sqlite.js";
import { LONGEST_DAY_MS } from "./counters.js";

const TABLES = `
  CREATE TABLE daily_quota_windows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    policy TEXT NOT NULL,
    per TEXT NOT NULL,
    starts_at INTEGER NOT NULL,
    resets_at INTEGER NOT NULL,
    UNIQUE (policy, resets_at, starts_at, per)
  );
  CREATE INDEX daily_quota_windows_by_age ON daily_quota_windows (per, resets_at);
  CREATE TABLE daily_quota_counts (
    window_id INTEGER NOT NULL,
    user TEXT NOT NULL,
    ceiling TEXT NOT NULL,
    used INTEGER NOT NULL CHECK (typeof(used) = 'integer' AND used >= 0),
    extra INTEGER NOT NULL CHECK (typeof(extra) = 'integer' AND extra >= 0),
    resets INTEGER NOT NULL,
    PRIMARY KEY (window_id, user, ceiling)
  ) WITHOUT ROWID`;

/** Without its table, a process that still runs on layout 1 refuses every call. */
const FROM_LAYOUT_1 = `
  INSERT INTO daily_quota_windows (policy, per, starts_at, resets_at)
    SELECT DISTINCT policy, 'day', resets_at - ${LONGEST_DAY_MS}, resets_at
    FROM daily_quota_counters ORDER BY resets_at;
  INSERT INTO daily_quota_counts
    SELECT id, user, ceiling, used, 0, 0
    FROM daily_quota_counters JOIN daily_quota_windows USING (policy, resets_at);
  DROP TABLE daily_quota_counters`;

/** Makes the tables now if it can. If it cannot, the first call tries again and reports why. */
export function layOut(sqlite: Sqlite): void {
  Promise.try(() => tablesIn(sqlite).read(() => {}, 0)).catch(() => {});
}

export function tablesIn(sqlite: Sqlite): Tables {
  return sqlite.tables("ceilings", (found) => {
    sqlite.exec(TABLES);
    if (found === 1) sqlite.exec(FROM_LAYOUT_1);
  });
}
