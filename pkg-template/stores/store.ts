// A store is a way to reach the caller's database. Each feature keeps its own layout in it.

import { unexpected } from "../input/given.js";
import { Redis, type RedisClient } from "./redis.js";
import { Sqlite, type SqliteDatabase } from "./sqlite.js";

/** Where counts are kept. One store may serve any number of policies and organizations. */
export type Store =
  | { readonly kind: "memory" }
  | { readonly kind: "sqlite"; readonly sqlite: Sqlite }
  | { readonly kind: "redis"; readonly redis: Redis };

/** In this process alone. A restart clears it. */
export const memoryStore = (): Store => ({ kind: "memory" });

/** In the caller's database, which the processes of one machine may share. */
export const sqliteStore = (db: SqliteDatabase): Store => ({
  kind: "sqlite",
  sqlite: new Sqlite(db),
});

/** In Redis, for several machines. */
export const redisStore = (client: RedisClient): Store => ({
  kind: "redis",
  redis: new Redis(client),
});

export function checkStore(store: unknown): Store {
  const kind = (store as Store | undefined)?.kind;
  if (kind === "memory" || kind === "sqlite" || kind === "redis") return store as Store;
  throw unexpected("bad-setup", "store", store, "memoryStore(), sqliteStore() or redisStore()");
}
