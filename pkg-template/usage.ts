export { type ErrorCode, QuotaError } from "./input/error.js";
export type * from "./usage/types.js";
export { usageOf } from "./usage/usage-of.js";
