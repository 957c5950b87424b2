// The index's file: its layout, and what happens when it is damaged or cannot be written.

import {
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempDisposableSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { QuotaError } from "../../input/error.js";

const LAYOUT = 1;

/**
 * `parts` is what is remembered: the findings of a group of sessions that have responses in common.
 * `sums` is worked out from it, for each view: a set of folders at one set of prices.
 */
const TABLES = `
  PRAGMA user_version = ${LAYOUT};
  CREATE TABLE history (created INTEGER NOT NULL, isRebuilt INTEGER NOT NULL, reader TEXT NOT NULL);
  CREATE TABLE folders (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE);
  CREATE TABLE files (folder INTEGER, name TEXT, stamp INTEGER, size INTEGER, modified INTEGER,
    offset INTEGER, guard INTEGER, cursor BLOB, unreadable TEXT, PRIMARY KEY (folder, name)) WITHOUT ROWID;
  CREATE INDEX damaged_files ON files (folder) WHERE unreadable IS NOT NULL;
  CREATE TABLE links (shard INTEGER PRIMARY KEY, pairs BLOB NOT NULL);
  CREATE TABLE groups (id INTEGER PRIMARY KEY, revision INTEGER NOT NULL, successor INTEGER);
  CREATE INDEX groups_by_revision ON groups (revision);
  CREATE TABLE parts (grp INTEGER, project TEXT, folder INTEGER, findings BLOB NOT NULL,
    PRIMARY KEY (grp, project, folder));
  CREATE TABLE views (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, revision INTEGER NOT NULL,
    seal INTEGER NOT NULL, rates TEXT NOT NULL);
  CREATE TABLE sums (view INTEGER, first INTEGER, grp INTEGER, project TEXT, model TEXT, last INTEGER,
    answered INTEGER, input INTEGER, output INTEGER, cacheWrite INTEGER, cacheRead INTEGER,
    cost INTEGER, estimated INTEGER, PRIMARY KEY (view, first, grp, project, model)) WITHOUT ROWID;
  CREATE INDEX sums_by_group ON sums (view, grp);`;

/** No transaction reads a transcript, so a writer that takes longer than this has been paused. */
const BUSY_MS = 5000;
/** SQLite's ERROR (as for a missing table), CORRUPT, CONSTRAINT, MISMATCH and NOTADB. */
const DAMAGE = [1, 11, 19, 20, 26];

export const damaged = (): QuotaError => new QuotaError("bad-file", "the index", "is damaged");

class NewerLayout extends Error {}

export class Database {
  readonly #db: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(db: DatabaseSync) {
    this.#db = db;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  /** The first column of the first row. */
  value<T>(sql: string, ...values: SQLInputValue[]): T {
    return Object.values(this.get(sql, ...values) ?? {})[0] as T;
  }

  run(sql: string, ...values: SQLInputValue[]): void {
    this.#prepared(sql).run(...values);
  }

  /** Gives the new row's id. */
  insert(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepared(sql).run(...values).lastInsertRowid);
  }

  /** `work` never waits, so neither a kill nor another reader in this process can come between. */
  transaction<T>(work: () => T): T {
    this.#db.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.#db.exec("COMMIT");
      return result;
    } finally {
      if (this.#db.isTransaction) this.#db.exec("ROLLBACK");
    }
  }

  #prepared(sql: string): StatementSync {
    return this.#statements.getOrInsertComputed(sql, () => this.#db.prepare(sql));
  }
}

/** How the index served one read. */
export interface Keeping {
  /** This read found it damaged, and began it anew. */
  isRebuilt: boolean;
  /** False if it could not be written, so that the next read does this one's work again. */
  isSaved: boolean;
  /** It could not even be read, so only the transcripts that are left were counted. */
  isPassedOver: boolean;
}

/** Runs `work` on the index. It runs again on a new one, or on a copy in memory, if it must. */
export async function withIndex<T>(
  path: string,
  work: (db: Database) => Promise<T>,
): Promise<T & Keeping> {
  const keeping = { isRebuilt: false, isSaved: true, isPassedOver: false };
  const attempt = async (opened: DatabaseSync) => {
    using db = opened;
    const layout = db.prepare("PRAGMA user_version").get()?.user_version as number;
    if (layout !== LAYOUT) throw layout > LAYOUT ? new NewerLayout() : damaged();
    return { ...(await work(new Database(db))), ...keeping };
  };

  for (let inode = ensure(path, false); inode !== undefined; inode = ensure(path, true)) {
    try {
      return await attempt(open(path));
    } catch (thrown) {
      if (!isIndexFault(thrown)) throw thrown;
      if (!isDamaged(thrown) || keeping.isRebuilt || !discard(path, inode)) break;
      keeping.isRebuilt = true;
    }
  }
  keeping.isSaved = false;
  try {
    if (existsSync(path)) return await attempt(inMemory(copyOf(path)));
  } catch (thrown) {
    if (!isIndexFault(thrown)) throw thrown;
    keeping.isPassedOver = true;
  }
  return attempt(inMemory(blank(false)));
}

function open(path: string): DatabaseSync {
  const db = new DatabaseSync(path, { timeout: BUSY_MS });
  db.exec("PRAGMA temp_store = MEMORY");
  return db;
}

function copyOf(path: string): Uint8Array {
  using db = new DatabaseSync(path, { readOnly: true, timeout: BUSY_MS });
  return db.serialize();
}

function inMemory(bytes: Uint8Array): DatabaseSync {
  const db = new DatabaseSync(":memory:");
  db.deserialize(bytes);
  return db;
}

function blank(isRebuilt: boolean): Uint8Array {
  using db = new DatabaseSync(":memory:");
  db.exec(TABLES);
  db.prepare("INSERT INTO history VALUES (?, ?, '')").run(Date.now(), Number(isRebuilt));
  return db.serialize();
}

/** Gives the index's inode, or nothing if there is none and none can be made. */
function ensure(path: string, isRebuilt: boolean): number | undefined {
  const inode = () =>
    existsSync(path) ? statSync(path, { throwIfNoEntry: false })?.ino : undefined;
  if (existsSync(path)) return inode();
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // A new index appears whole, so an empty file is always a damaged one.
    using draft = mkdtempDisposableSync(`${path}-`);
    writeFileSync(join(draft.path, "new"), blank(isRebuilt), { mode: 0o600 });
    linkSync(join(draft.path, "new"), path);
  } catch {
    // Another process was first, or the folder cannot be written.
  }
  return inode();
}

/** Another process may have put a new index there already. */
function discard(path: string, inode: number): boolean {
  try {
    if (statSync(path, { throwIfNoEntry: false })?.ino !== inode) return true;
    for (const file of [`${path}-journal`, path]) rmSync(file, { force: true });
    return true;
  } catch {
    return false;
  }
}

function isDamaged(thrown: unknown): boolean {
  if (thrown instanceof QuotaError) return thrown.path === "the index";
  const { errcode = 0, code } = thrown as { errcode?: number; code?: string };
  return (
    thrown instanceof SyntaxError || code === "ERR_OUT_OF_RANGE" || DAMAGE.includes(errcode & 255)
  );
}

function isIndexFault(thrown: unknown): boolean {
  return (
    isDamaged(thrown) ||
    thrown instanceof NewerLayout ||
    (thrown as { code?: string }).code === "ERR_SQLITE_ERROR"
  );
}
