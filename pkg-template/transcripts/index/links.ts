// Which group each link belongs to. A row for each link would take a quarter of a first read.

import { type Database, damaged } from "./database.js";

const SHARDS = 512;

/** Lasts for one transaction. A shard is pairs of a link and a group, which no link can equal. */
export class Links {
  readonly #db: Database;
  readonly #shards: (number[] | undefined)[] = new Array(SHARDS);
  readonly #changed = new Set<number>();

  constructor(db: Database) {
    this.#db = db;
  }

  groupOf(link: number): number | undefined {
    const pairs = this.#shard(link % SHARDS);
    const index = pairs.indexOf(link);
    return index < 0 ? undefined : pairs[index + 1];
  }

  add(link: number, group: number): void {
    this.#shard(link % SHARDS).push(link, group);
    this.#changed.add(link % SHARDS);
  }

  save(): void {
    for (const shard of this.#changed) {
      const pairs = new Float64Array(this.#shard(shard));
      this.#db.run("INSERT OR REPLACE INTO links VALUES (?, ?)", shard, pairs);
    }
  }

  #shard(shard: number): number[] {
    const known = this.#shards[shard];
    if (known) return known;
    const sql = "SELECT pairs FROM links WHERE shard = ?";
    const bytes = this.#db.value<Uint8Array | undefined>(sql, shard) ?? new Uint8Array();
    if (bytes.length % 16 !== 0) throw damaged();
    const pairs = Array.from(new Float64Array(bytes.buffer));
    this.#shards[shard] = pairs;
    return pairs;
  }
}
