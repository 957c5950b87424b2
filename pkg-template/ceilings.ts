export { createCeilings } from "./ceilings/ceilings.js";
export { memoryStore } from "./ceilings/memory.js";
export { redisStore } from "./ceilings/redis.js";
export type { RedisClient } from "./ceilings/redis-client.js";
export { type SqliteDatabase, sqliteStore } from "./ceilings/sqlite.js";
export type { Counters, CountersOf, Store, Sum } from "./ceilings/store.js";
export type * from "./ceilings/types.js";
export { type ErrorCode, QuotaError } from "./input/error.js";
