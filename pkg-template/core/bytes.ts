// The wasm travels inside the JavaScript, so that no bundler or browser has a file to find.

import { base64 } from "../generated/base64.js";

const binary = atob(base64);

export const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
