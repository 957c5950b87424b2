// Findings, kept in groups that have no link in common. A new response touches only its own group.

import type { TranscriptEngine } from "../scan.js";
import { type Database, damaged } from "./database.js";
import { Links } from "./links.js";

export interface Part {
  folder: number;
  project: string;
  findings: Uint8Array;
}

/** It grows with each change to any group. */
export const revisionOf = (db: Database): number =>
  db.value("SELECT coalesce(max(revision), 0) FROM groups");

export const partsOf = (db: Database, group: number): Part[] =>
  db.all("SELECT folder, project, findings FROM parts WHERE grp = ? ORDER BY project", group);

/** Adds each part to the group that it has a link in common with, and joins groups that it links. */
export function remember(
  db: Database,
  engine: TranscriptEngine,
  found: [part: Part, links: Float64Array][],
): void {
  const revision = revisionOf(db) + 1;
  const links = new Links(db);

  for (const [part, own] of found) {
    const { linked, fresh } = links.lookUp(own);
    const groups = new Set(Array.from(linked, (group) => successorOf(db, group)));
    const [group = newGroup(db, revision), ...others] = [...groups].sort((a, b) => a - b);
    links.add(fresh, group);

    const moved = others.flatMap((other) => partsOf(db, other));
    for (const each of [part, ...moved]) addPart(db, engine, group, each);
    for (const other of others) db.run("DELETE FROM parts WHERE grp = ?", other);
    // An emptied group keeps its row, for its links and so that each view drops its sums.
    const sql = "UPDATE groups SET revision = ?, successor = nullif(?, id) WHERE id = ?";
    for (const touched of groups) db.run(sql, revision, group, touched);
  }
  links.save();
}

function newGroup(db: Database, revision: number): number {
  return db.insert("INSERT INTO groups (revision) VALUES (?)", revision);
}

/** A group is only ever joined to an older one. */
function successorOf(db: Database, group: number): number {
  const next = db.value<number | null>("SELECT successor FROM groups WHERE id = ?", group);
  if (next === null) return group;
  if (!(next < group)) throw damaged();
  return successorOf(db, next);
}

function addPart(db: Database, engine: TranscriptEngine, group: number, part: Part): void {
  const key = [group, part.project, part.folder];
  const sql = "SELECT findings FROM parts WHERE grp = ? AND project = ? AND folder = ?";
  const before = db.value<Uint8Array | undefined>(sql, ...key);
  const joined = before ? engine.run((core) => core.join(before, part.findings)) : part.findings;
  db.run("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", ...key, joined);
}
