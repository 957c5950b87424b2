// A view's usage between given instants, exact to the millisecond.

import type { Amounts } from "../../usage/cost.js";
import { addUsage, NO_USAGE } from "../bill.js";
import { groupCharges, HOUR, type Source, safe } from "./view.js";

/** Usage that no edge runs through. */
export interface Sum extends Amounts {
  /** The edge that it follows. */
  at: number;
  /** Its model or project, when the sums are split by one. */
  key: string;
  /** Billionths of a dollar. */
  cost: number;
  /** The models in it whose prices are not known. */
  estimated: string[];
}

export type Split = "model" | "project" | undefined;

/** The sums from each edge up to the next. The edges are in order, and the last may be infinite. */
export function sumsBetween(source: Source, view: number, edges: number[], by: Split): Sum[] {
  const sql = `SELECT ${by ?? "''"} AS key, total(input) AS input, total(output) AS output,
      total(cacheWrite) AS cacheWrite, total(cacheRead) AS cacheRead, total(cost) AS cost,
      json_group_array(DISTINCT model) FILTER (WHERE estimated) AS estimated
    FROM sums WHERE view = ?1 AND first >= ?2 AND first < ?3 AND last < ?3
    ${by ? `GROUP BY ${by}` : "HAVING count(*)"}`;
  type Row = Omit<Sum, "at" | "estimated"> & { estimated: string };
  const whole = edges
    .slice(0, -1)
    .flatMap((at, index) =>
      source.db
        .all<Row>(sql, view, at, edges[index + 1] as number)
        .map((row) => ({ ...row, at, estimated: JSON.parse(row.estimated) })),
    );
  return [...whole, ...cutSums(source, view, edges, by)].map((sum) => ({
    ...sum,
    input: safe(sum.input),
    output: safe(sum.output),
    cacheWrite: safe(sum.cacheWrite),
    cacheRead: safe(sum.cacheRead),
  }));
}

/** An hour's sum that an edge runs through is worked out again from its group's findings. */
function cutSums(source: Source, view: number, edges: number[], by: Split): Iterable<Sum> {
  type Cut = { grp: number; project: string; model: string; first: number; last: number };
  const cuts = edges
    .filter((edge) => Number.isFinite(edge) && edge % HOUR !== 0)
    .flatMap((edge) =>
      source.db.all<Cut>(
        `SELECT grp, project, model, first, last FROM sums
         WHERE view = ?1 AND first > ?2 - ${HOUR} AND first < ?2 AND last >= ?2`,
        view,
        edge,
      ),
    );
  const sums = new Map<string, Sum>();
  for (const [group, own] of Map.groupBy(cuts, ({ grp }) => grp)) {
    const [charges, projects] = groupCharges(source, group);
    for (const charge of charges) {
      const names = { model: charge.model, project: projects[charge.part] as string };
      const holds = ({ first, last, model, project }: Cut) =>
        first <= charge.at &&
        charge.at <= last &&
        model === names.model &&
        project === names.project;
      if (!own.some(holds)) continue;
      const at = edges.findLast((edge) => edge <= charge.at);
      if (at === undefined || at === edges.at(-1)) continue;
      const key = by ? names[by] : "";
      const sum = sums.getOrInsert(`${at} ${key}`, { at, key, ...NO_USAGE, estimated: [] });
      addUsage(sum, charge, charge.cost);
      if (charge.estimated && !sum.estimated.includes(names.model)) sum.estimated.push(names.model);
    }
  }
  return sums.values();
}
