// The usage of some folders at one set of prices, as sums for each group, hour, project and model.

import type { Amounts } from "../../usage/cost.js";
import { addUsage, type Charge, chargesOf, NO_USAGE } from "../bill.js";
import type { Pricer } from "../pricer.js";
import type { TranscriptEngine } from "../scan.js";
import { type Database, damaged } from "./database.js";
import { partsOf, revisionOf } from "./groups.js";

export const HOUR = 3_600_000;
/** Each change of prices or of release leaves a view behind. One that is dropped costs only time. */
const MOST_VIEWS = 8;
/** SQLite does not notice a changed byte in a number. The sum of this over a view's rows does. */
const SEAL = `coalesce(sum((first + last + input + 3 * output + 5 * cacheWrite + 7 * cacheRead
  + 11 * cost + estimated) % 1000003), 0)`;

export interface Source {
  db: Database;
  engine: TranscriptEngine;
  pricer: Pricer;
  folders: number[];
  /** All that the prices depend on. */
  pricing: string;
}

interface HourSum extends Amounts {
  project: string;
  model: string;
  first: number;
  last: number;
  /** The last response that has a usage line. */
  answered: number | null;
  cost: number;
  estimated: boolean;
}

/** Brings the view up to date, and gives its id. */
export function settle(source: Source): number {
  const { db, pricer } = source;
  const view = viewOf(source);
  pricer.listed = new Map(JSON.parse(view.rates));
  const revision = revisionOf(db);
  if (revision === view.revision) return view.id;

  const stale = "SELECT id FROM groups WHERE revision > ?2";
  const rows = `sums INDEXED BY sums_by_group WHERE view = ?1 AND grp IN (${stale})`;
  const sealOfStale = () => db.value<number>(`SELECT ${SEAL} FROM ${rows}`, view.id, view.revision);
  const kept = view.seal - sealOfStale();
  db.run(`DELETE FROM ${rows}`, view.id, view.revision);
  for (const { id } of db.all<{ id: number }>(stale, view.id, view.revision)) {
    for (const sum of hourSums(groupCharges(source, id))) {
      const { first, project, model, last, answered, input, output, cacheWrite, cacheRead } = sum;
      const amounts = [input, output, cacheWrite, cacheRead, sum.cost].map(safe);
      const row = [view.id, first, id, project, model, last, answered, ...amounts, +sum.estimated];
      db.run("INSERT INTO sums VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", ...row);
    }
  }
  const settled = [revision, kept + sealOfStale(), JSON.stringify([...pricer.listed]), view.id];
  db.run("UPDATE views SET revision = ?, seal = ?, rates = ? WHERE id = ?", ...settled);
  return view.id;
}

export function checkSeal(db: Database, view: number): void {
  const sql = `SELECT seal = (SELECT ${SEAL} FROM sums WHERE view = ?1) FROM views WHERE id = ?1`;
  if (!db.value(sql, view)) throw damaged();
}

/** No limit is higher, so a sum that is cut down to this is spent all the same. */
export const safe = (amount: number): number => Math.min(amount, Number.MAX_SAFE_INTEGER);

export function groupCharges(
  { db, engine, pricer, folders }: Source,
  group: number,
): [charges: Charge[], projects: string[]] {
  const parts = partsOf(db, group).filter(({ folder }) => folders.includes(folder));
  const findings = parts.map((part) => part.findings);
  return [chargesOf(engine, findings, pricer), parts.map(({ project }) => project)];
}

function hourSums([charges, projects]: [Charge[], string[]]): Iterable<HourSum> {
  const sums = new Map<string, HourSum>();
  let sum: HourSum | undefined;
  for (const charge of charges) {
    const { at, model } = charge;
    const hour = Math.floor(at / HOUR);
    const project = projects[charge.part] as string;
    // Charges come in order of time, so most belong to the sum of the one before.
    if (sum?.model !== model || sum.project !== project || Math.floor(sum.first / HOUR) !== hour) {
      sum = sums.getOrInsert(`${hour}/${project}/${model}`, {
        project,
        model,
        first: at,
        last: at,
        answered: null,
        estimated: false,
        ...NO_USAGE,
      });
    }
    sum.first = Math.min(sum.first, at);
    sum.last = Math.max(sum.last, at);
    if (charge.isResponse) sum.answered = at;
    addUsage(sum, charge, charge.cost);
    sum.estimated ||= charge.estimated;
  }
  return sums.values();
}

function viewOf({ db, folders, pricing }: Source) {
  type View = { id: number; revision: number; seal: number; rates: string };
  const key = `${folders.toSorted().join()} ${pricing}`;
  const known = db.get<View>("SELECT id, revision, seal, rates FROM views WHERE key = ?", key);
  if (known) return known;
  const view = db.get("INSERT INTO views VALUES (NULL, ?, 0, 0, '[]') RETURNING *", key) as View;
  db.run("DELETE FROM sums WHERE view <= ?", view.id - MOST_VIEWS);
  db.run("DELETE FROM views WHERE id <= ?", view.id - MOST_VIEWS);
  return view;
}
