// Which transcripts have changed since the index last saw them.

import type { Folder } from "../folders.js";
import { type Unreadable, unreadableLines } from "../scan.js";
import type { Transcript } from "../walk.js";
import type { Database } from "./database.js";
import type { FileScan, Job } from "./read-file.js";

/** A file is named from its folder on. */
export interface FileKey {
  folder: number;
  name: string;
}

export interface Change extends FileKey, Job {
  file: Transcript;
}

export interface IndexedFolder extends Folder {
  id: number;
}

export function enrol(db: Database, folder: Folder): IndexedFolder {
  const id =
    db.value<number | undefined>("SELECT id FROM folders WHERE path = ?", folder.path) ??
    db.insert("INSERT INTO folders (path) VALUES (?)", folder.path);
  return { ...folder, id };
}

/** A later release may make sense of lines that an earlier one could not, so it reads them again. */
export function noteReader(db: Database, release: string): void {
  const last = db.value<string>("SELECT reader FROM history");
  if (last === release || (last && last.localeCompare(release, "en", { numeric: true }) > 0))
    return;
  db.run("DELETE FROM files");
  db.run("UPDATE history SET reader = ?", release);
}

export function isRemembered(db: Database, { id }: IndexedFolder): boolean {
  return db.get("SELECT 1 FROM parts WHERE folder = ?", id) !== undefined;
}

/** The files to read. Those that are gone are forgotten here, and what they held is not. */
export function changesIn(db: Database, { id: folder, path, files = [] }: IndexedFolder): Change[] {
  const listing = db.get<{ names: string; stamps: string }>(
    `SELECT json_group_array(name) AS names, json_group_array(stamp) AS stamps
     FROM files WHERE folder = ?`,
    folder,
  ) as { names: string; stamps: string };
  const stamps: number[] = JSON.parse(listing.stamps);
  const unseen = new Map<string, number>();
  (JSON.parse(listing.names) as string[]).forEach((name, index) => {
    unseen.set(name, stamps[index] as number);
  });
  const changes: Change[] = [];
  for (const file of files) {
    const name = file.path.slice(path.length);
    const stamp = unseen.get(name);
    unseen.delete(name);
    if (stamp === file.stamp) continue;
    const from = stamp === undefined ? undefined : lastRead(db, { folder, name }, file.size);
    changes.push({ folder, name, file, path: file.path, from });
  }
  for (const name of unseen.keys()) {
    db.run("DELETE FROM files WHERE folder = ? AND name = ?", folder, name);
  }
  return changes;
}

/** A file that has changed and has not grown was rewritten. */
function lastRead(db: Database, { folder, name }: FileKey, size: number): Job["from"] {
  return db.get(
    `SELECT cursor, offset, guard FROM files
     WHERE folder = ? AND name = ? AND size < ? AND cursor IS NOT NULL`,
    folder,
    name,
    size,
  );
}

export function noteRead(db: Database, { folder, name, file }: Change, scan: FileScan): void {
  const { stamp, size, modified } = file;
  const unreadable = scan.unreadable === "[]" ? null : scan.unreadable;
  const read = [
    stamp,
    size,
    Math.floor(modified),
    scan.offset,
    scan.guard,
    scan.cursor,
    unreadable,
  ];
  db.run("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", folder, name, ...read);
}

export function unreadableIn(db: Database, { id, path }: IndexedFolder): Unreadable[] {
  const files = db.all<{ name: string; modified: number; unreadable: string }>(
    `SELECT name, modified, unreadable FROM files INDEXED BY damaged_files
     WHERE folder = ? AND unreadable IS NOT NULL`,
    id,
  );
  return files.flatMap(({ name, modified, unreadable }) =>
    unreadableLines(path + name, modified, unreadable),
  );
}
