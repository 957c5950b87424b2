// The instance behind the package's own exports.

import { bytes } from "../generated/plugin/bytes.js";
import { createEngine } from "./core.js";
import { createLedgers } from "./ledger.js";

export const engine = createEngine(new WebAssembly.Module(bytes));
export const ledgers = createLedgers(engine);
