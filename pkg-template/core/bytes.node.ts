// Stands in for bytes.ts when Node itself loads the package: a file starts faster than base64.

import { createRequire } from "node:module";

// An `import` of node:fs would load Node's streams too, and take longer than all the rest.
const { readFileSync } = createRequire(import.meta.url)("node:fs") as typeof import("node:fs");

export const bytes = readFileSync(new URL("../module.wasm", import.meta.url));
