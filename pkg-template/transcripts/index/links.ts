// Which group each link belongs to. A row for each link would take a quarter of a first read.

import { type Database, damaged } from "./database.js";

const SHARDS = 512;

/** Lasts for one transaction. A shard is pairs of a link and a group, which no link can equal. */
export class Links {
  readonly #db: Database;
  readonly #stored = new Map<number, Float64Array>();
  readonly #added = new Map<number, number[]>();

  constructor(db: Database) {
    this.#db = db;
  }

  groupOf(link: number): number | undefined {
    const shard = link % SHARDS;
    return groupIn(this.#shard(shard), link) ?? groupIn(this.#added.get(shard) ?? [], link);
  }

  add(link: number, group: number): void {
    this.#added.getOrInsert(link % SHARDS, []).push(link, group);
  }

  save(): void {
    const sql = `INSERT INTO links VALUES (?, ?)
      ON CONFLICT DO UPDATE SET pairs = CAST(pairs || excluded.pairs AS BLOB)`;
    for (const [shard, pairs] of this.#added) this.#db.run(sql, shard, new Float64Array(pairs));
  }

  #shard(shard: number): Float64Array {
    return this.#stored.getOrInsertComputed(shard, () => {
      const sql = "SELECT pairs FROM links WHERE shard = ?";
      const bytes = this.#db.value<Uint8Array | undefined>(sql, shard) ?? new Uint8Array();
      if (bytes.length % 16 !== 0) throw damaged();
      return new Float64Array(bytes.buffer);
    });
  }
}

function groupIn(pairs: Float64Array | number[], link: number): number | undefined {
  const index = pairs.indexOf(link);
  return index < 0 ? undefined : pairs[index + 1];
}
