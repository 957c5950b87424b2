-- A database as layout 1 wrote it. Every later release must open it whole.
CREATE TABLE daily_quota_format (version INTEGER NOT NULL);
INSERT INTO daily_quota_format VALUES (1);
CREATE TABLE daily_quota_counters (
  policy TEXT NOT NULL,
  resets_at INTEGER NOT NULL,
  user TEXT NOT NULL,
  ceiling TEXT NOT NULL,
  used INTEGER NOT NULL CHECK (typeof(used) = 'integer' AND used >= 0),
  PRIMARY KEY (policy, resets_at, user, ceiling)
) WITHOUT ROWID;
INSERT INTO daily_quota_counters VALUES
  ('notes', 1781161200000, 'ada', 'calls', 9),
  ('notes', 1781161200000, 'ada', 'rows', 40);
