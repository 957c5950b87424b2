export { createCeilings } from "./ceilings/ceilings.js";
export { memoryStore } from "./ceilings/memory.js";
export { type RedisClient, redisStore } from "./ceilings/redis.js";
export { type SqliteDatabase, sqliteStore } from "./ceilings/sqlite.js";
export type { Counters, CountersOf, Store, Sum } from "./ceilings/store.js";
export type * from "./ceilings/types.js";
export { type ErrorCode, QuotaError } from "./core/error.js";
