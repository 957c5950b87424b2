export { launchSettings } from "./host/launch-settings.js";
export { createLimits } from "./host/limits.js";
export { parseLimit } from "./host/parse-limit.js";
export type * from "./host/types.js";
export { pollSettledAfterTick } from "./host/watcher.js";
