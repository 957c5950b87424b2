// Changes a JSON file that people also edit: one writer at a time, all at once, and only where
// its value changes.

import { accessSync, constants, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { getSystemErrorMessage } from "node:util";
import { type JsonFile, readJsonFile } from "../../files/json-file.js";
import { QuotaError } from "../../input/error.js";
import { LockTimeout, PATIENCE_MS, withLock } from "./file-lock.js";
import { expandHome } from "./home.js";
import { beside, followLinks, replaceFile } from "./replace-file.js";
import { revisionOf } from "./revision.js";

export interface ChangeOptions<T> {
  /** Refuse with `stale-revision` unless the file is at this one. A missing file is at `none`. */
  revision?: string | undefined;
  /** The value to start from if there is no file yet. Without it, a missing file is an error. */
  first?: T | undefined;
}

export interface Changed {
  /** The absolute path of the file, past any link. */
  file: string;
  revision: string;
  isCreated: boolean;
}

type Change<T> = (stored: JsonFile<T> & { bytes: Uint8Array }) => T | Promise<T>;

/**
 * Stores the value that `change` gives. If anything throws, the file is as it was. `change` runs
 * under the lock, so it must be quick, and must not wait for another call of this function.
 */
export async function changeJsonFile<T>(
  name: string,
  change: Change<T>,
  options: ChangeOptions<T> = {},
): Promise<Changed> {
  const path = expandHome(name);
  try {
    if (options.first !== undefined) mkdirSync(dirname(path), { recursive: true });
    const file = followLinks(path);
    const stats = statSync(file, { throwIfNoEntry: options.first === undefined });
    if (stats?.isFile() === false || path.endsWith("/")) throw refusal(name, "it is not a file");
    accessSync(dirname(file), constants.W_OK);
    return await withLock(beside(file, "lock"), () => changeLocked(name, file, change, options));
  } catch (thrown) {
    throw explain(name, thrown);
  }
}

async function changeLocked<T>(
  name: string,
  file: string,
  change: Change<T>,
  { revision, first }: ChangeOptions<T>,
): Promise<Changed> {
  const read = () =>
    statSync(file, { throwIfNoEntry: first === undefined }) ? readFileSync(file) : undefined;
  const before = read();
  if (revision !== undefined) assertRevision(name, before, revision);

  const bytes = before ?? Buffer.from(`${JSON.stringify(first, null, 2)}\n`);
  const stored = readJsonFile<T>(name, bytes);
  const after = stored.rewriteBytes(await change({ ...stored, bytes }));
  if (!before?.equals(after)) {
    if (before) assertWritable(name, file);
    // What has grown past a limit could not be read again.
    readJsonFile(name, after);
    // A text editor takes no lock.
    replaceFile(file, after, () => assertRevision(name, read(), revisionOrNone(before)));
  }
  return { file, revision: revisionOf(after), isCreated: !before };
}

const revisionOrNone = (content: Uint8Array | undefined) =>
  content ? revisionOf(content) : "none";

function assertRevision(name: string, content: Uint8Array | undefined, expected: string): void {
  const revision = revisionOrNone(content);
  if (revision === expected) return;
  const problem = `is at revision ${revision}, expected ${expected}. Nothing was written`;
  throw new QuotaError("stale-revision", name, problem);
}

/** A rename asks only the folder's leave, and root needs nobody's. */
function assertWritable(name: string, file: string): void {
  if ((statSync(file).mode & 0o222) === 0) throw refusal(name, "it is read-only");
  accessSync(file, constants.W_OK);
}

const refusal = (name: string, why: string, options?: { cause: unknown }) =>
  new QuotaError("bad-file", name, `cannot be changed: ${why}. Nothing was written`, options);

function explain(name: string, thrown: unknown): unknown {
  if (thrown instanceof LockTimeout) {
    const problem = `has been locked by another writer for ${PATIENCE_MS / 1000} s. Nothing was written. Try again when that one has ended`;
    return new QuotaError("timeout", name, problem);
  }
  const { code, errno, message, path } = Object(thrown) as NodeJS.ErrnoException;
  if (code === "ERR_SQLITE_ERROR") {
    return refusal(name, `its lock failed: ${message}`, { cause: thrown });
  }
  if (errno === undefined) return thrown;
  const place = path === undefined ? "" : ` at ${path}`;
  return refusal(name, getSystemErrorMessage(errno) + place, { cause: thrown });
}
