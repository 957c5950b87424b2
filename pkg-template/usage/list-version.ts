import { readFileSync } from "node:fs";
import { findPackageJSON } from "node:module";

/** Names the installed price list without loading it. Remembered rates hold while it is the same. */
export function listVersion(): string {
  const manifest = findPackageJSON("@pydantic/genai-prices", import.meta.url) as string;
  return JSON.parse(readFileSync(manifest, "utf8")).version;
}
