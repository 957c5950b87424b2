// The wasm travels inside the JavaScript, so that no bundler or host has a file to find.

import { base64 } from "../generated/module.js";
import { Engine } from "./engine.js";

// Node's own decoder takes a tenth of the time, which is most of a cold start.
const bytes =
  globalThis.Buffer?.from(base64, "base64") ??
  Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

export const compiled = new WebAssembly.Module(bytes);

export const engine = new Engine(compiled);
