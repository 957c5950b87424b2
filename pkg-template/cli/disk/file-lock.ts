// One writer at a time. Node's only way to the system's own file locks is SQLite. Such a lock ends
// with its process and reads no clock, so none is ever stale, and none is taken from a live writer.

import { closeSync, constants, fstatSync, openSync, statSync, unlinkSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { setTimeout } from "node:timers/promises";

/** How long one holder is waited for. A queue of writers that moves is waited for to its end. */
export const PATIENCE_MS = 4000;

const SQLITE_BUSY = 5;

export class LockTimeout extends Error {}

/** Closing any descriptor of a file ends its process's lock on it, so callers here take turns. */
let lastTurn: Promise<unknown> = Promise.resolve();

/** Runs `work` while it holds the lock file at `path`, which is there only for that time. */
export function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const turn = lastTurn.then(() => runLocked(path, work));
  lastTurn = turn.catch(() => {});
  return turn;
}

async function runLocked<T>(path: string, work: () => Promise<T>): Promise<T> {
  for (;;) {
    using stack = new DisposableStack();
    const { O_CREAT, O_NOFOLLOW, O_RDWR } = constants;
    const descriptor = stack.adopt(openSync(path, O_CREAT | O_NOFOLLOW | O_RDWR), closeSync);
    const { ino } = fstatSync(descriptor, { bigint: true });
    // Each holder removes the file, and a lock on a removed file shuts nobody out.
    const isCurrent = () => statSync(path, { bigint: true, throwIfNoEntry: false })?.ino === ino;
    const database = stack.use(new DatabaseSync(path));

    const deadline = performance.now() + PATIENCE_MS;
    let isHeld = tryLock(database, isCurrent);
    while (!isHeld && isCurrent()) {
      if (performance.now() > deadline) throw new LockTimeout();
      await setTimeout(5 + Math.random() * 20);
      isHeld = tryLock(database, isCurrent);
    }
    if (!isHeld || !isCurrent()) continue;
    stack.defer(() => tidy(path));
    return await work();
  }
}

function tryLock(database: DatabaseSync, isCurrent: () => boolean): boolean {
  try {
    // With no journal on disk and no commit, it needs no free space.
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (thrown) {
    if ((thrown as { errcode?: number }).errcode === SQLITE_BUSY || !isCurrent()) return false;
    throw thrown;
  }
}

function tidy(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // Windows removes no file that is open. One that stays is locked again as it is.
  }
}
