export { guard } from "./mcp/guard.js";
export type * from "./mcp/types.js";
