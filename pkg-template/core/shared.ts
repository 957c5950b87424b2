import { createLedgers } from "../plugin/ledger.js";
import { bytes } from "./bytes.js";
import { Engine } from "./engine.js";

export const compiled = new WebAssembly.Module(bytes);

/** The instance behind the package's own exports. */
export const engine = new Engine(compiled);
export const ledgers = createLedgers(engine);
