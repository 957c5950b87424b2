import { guard } from "daily-quota/mcp";
import { meter, only } from "../support/ceilings.js";

/** Ceilings on calls, writes and rows, and a way to put a server under them with `tools`. */
export function shop(tools, { limits, ...options } = {}) {
  const { ceilings, counts } = meter({
    policy: only({ calls: 99, writes: 99, rows: 200, ...limits }),
  });
  const guarded = (server) => {
    guard(server, { ceilings, user: () => "ada", tools, ...options });
    return server;
  };
  return { guarded, counts };
}

export const wrote = (rows, more) => ({ content: [], structuredContent: { rows }, ...more });

export const changed = (result) => result.structuredContent.rows;
