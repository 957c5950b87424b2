// Findings, kept in groups that have no link in common. A new response touches only its own group.

import type { Scan, TranscriptEngine } from "../scan.js";
import type { Database } from "./database.js";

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

export function remember(
  db: Database,
  engine: TranscriptEngine,
  part: Part,
  { links }: Scan,
  revision: number,
): void {
  const listed = `[${links.join()}]`;
  const linked: number[] = JSON.parse(
    db.value(
      "SELECT json_group_array(DISTINCT grp) FROM json_each(?) CROSS JOIN links ON link = value",
      listed,
    ),
  );
  const [group = db.value<number>("INSERT INTO groups VALUES (NULL, ?) RETURNING id", revision)] =
    linked;
  db.run("INSERT OR IGNORE INTO links SELECT value, ? FROM json_each(?)", group, listed);

  const add = ({ folder, project, findings }: Part) => {
    const key = [group, project, folder];
    const before = db.value<Uint8Array | undefined>(
      "SELECT findings FROM parts WHERE grp = ? AND project = ? AND folder = ?",
      ...key,
    );
    const joined = before ? engine.run((core) => core.join(before, findings)) : findings;
    db.run("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", ...key, joined);
  };
  add(part);
  for (const other of linked) {
    // An emptied group keeps its row, so that each view learns to drop its sums.
    db.run("UPDATE groups SET revision = ? WHERE id = ?", revision, other);
    if (other === group) continue;
    for (const moved of partsOf(db, other)) add(moved);
    db.run("DELETE FROM parts WHERE grp = ?", other);
    db.run("UPDATE links SET grp = ? WHERE grp = ?", group, other);
  }
}
