// Which group each link belongs to. A row for each link would take a quarter of a first read.

import { type Database, damaged } from "./database.js";

const shardOf = (link: number) => link & 511;

/** Lasts for one transaction. A shard is pairs of a link and a group, which no link can equal. */
export class Links {
  readonly #db: Database;
  readonly #stored = new Map<number, Float64Array>();
  readonly #added = new Map<number, number[]>();

  constructor(db: Database) {
    this.#db = db;
  }

  /** The groups that these links belong to, and those of the links that belong to none. */
  lookUp(links: Float64Array): { linked: Set<number>; fresh: number[] } {
    const [linked, fresh] = [new Set<number>(), [] as number[]];
    for (const link of links) {
      const shard = shardOf(link);
      const stored = this.#stored.get(shard) ?? this.#load(shard);
      const group = groupIn(stored, link) ?? groupIn(this.#added.get(shard) ?? [], link);
      if (group === undefined) fresh.push(link);
      else linked.add(group);
    }
    return { linked, fresh };
  }

  add(links: number[], group: number): void {
    for (const link of links) this.#added.getOrInsert(shardOf(link), []).push(link, group);
  }

  save(): void {
    const sql = `INSERT INTO links VALUES (?, ?)
      ON CONFLICT DO UPDATE SET pairs = CAST(pairs || excluded.pairs AS BLOB)`;
    for (const [shard, pairs] of this.#added) this.#db.run(sql, shard, new Float64Array(pairs));
  }

  #load(shard: number): Float64Array {
    const sql = "SELECT pairs FROM links WHERE shard = ?";
    const bytes = this.#db.value<Uint8Array | undefined>(sql, shard) ?? new Uint8Array();
    if (bytes.length % 16 !== 0) throw damaged();
    return this.#stored.getOrInsert(shard, new Float64Array(bytes.buffer));
  }
}

function groupIn(pairs: Float64Array | number[], link: number): number | undefined {
  const index = pairs.indexOf(link);
  return index < 0 ? undefined : pairs[index + 1];
}
