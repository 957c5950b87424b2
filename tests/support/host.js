import * as plugin from "daily-quota";
import { createLimits } from "daily-quota/host";
import { leaf, NOW, organization } from "./fixtures.js";

export const CLAUDE = { harness: "claude-code" };

/** Limits on the real plug-in, over a `state` that a test may change. */
export function host(initial, options) {
  const state = { settings: organization({ lab: leaf() }), records: [], lineages: [], ...initial };
  const logged = [];
  const limits = createLimits({
    plugins: { "daily-quota": plugin },
    settings: async () => state.settings,
    records: () => state.records,
    lineages: async () => state.lineages,
    now: () => NOW,
    log: (message) => logged.push(message),
    ...options,
  });
  return { limits, state, logged };
}
