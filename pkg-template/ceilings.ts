export { createCeilings } from "./ceilings/ceilings.js";
export type * from "./ceilings/types.js";
export { type ErrorCode, QuotaError } from "./input/error.js";
export type { RedisClient } from "./stores/redis.js";
export type { SqliteDatabase } from "./stores/sqlite.js";
export { memoryStore, redisStore, type Store, sqliteStore } from "./stores/store.js";
