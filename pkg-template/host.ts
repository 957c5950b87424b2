export {
  type Enforcement,
  enabledPlugins,
  enforcementOf,
  withEnforcement,
} from "./document/enforcement.js";
export { findQuota, lineageOf } from "./document/find.js";
export {
  documentOf,
  levelsOf,
  needsLineages,
  needsOwners,
  quotasOf,
  type Written,
  withQuotas,
} from "./document/levels.js";
export { locate } from "./document/locate.js";
export { parseDollars, parseLimit } from "./document/parse-limit.js";
export { straysIn } from "./document/strays.js";
export type * from "./document/types.js";
export { changesOf, launchSettings } from "./document/write.js";
export { createLimits } from "./host/limits.js";
export { pollSettledAfterTick } from "./host/poll-settled.js";
export type * from "./host/types.js";
export type { RedisClient } from "./stores/redis.js";
export type { SqliteDatabase } from "./stores/sqlite.js";
export { memoryStore, redisStore, type Store, sqliteStore } from "./stores/store.js";
