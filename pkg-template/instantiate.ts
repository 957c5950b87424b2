import { unexpected } from "./input/given.js";
import { createEngine } from "./plugin/core.js";
import { createLedgers } from "./plugin/ledger.js";
import { createPlugin } from "./plugin/plugin.js";
import type { Plugin } from "./types.js";

/**
 * The plug-in, on an instance of its own. `module` is `daily-quota/module.wasm` as the caller has
 * compiled it: this entry compiles nothing. A ledger serves only the plug-in that made it.
 */
export function instantiate(module: object): Plugin {
  if (Object.prototype.toString.call(module) !== "[object WebAssembly.Module]") {
    throw unexpected("bad-setup", "module", module, "a compiled WebAssembly.Module");
  }
  const engine = createEngine(module as WebAssembly.Module);
  return createPlugin(engine, createLedgers(engine));
}

export { type ErrorCode, QuotaError } from "./input/error.js";
export type * from "./types.js";
