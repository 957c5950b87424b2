import { createRequire } from "node:module";

/** When Node itself loads the package, a file starts faster than base64. */
export function load(file: string): Uint8Array {
  // An `import` of node:fs would load Node's streams too, and take longer than all the rest.
  const { readFileSync } = createRequire(import.meta.url)("node:fs") as typeof import("node:fs");
  return readFileSync(new URL(`../${file}`, import.meta.url));
}
