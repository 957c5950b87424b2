import { createHash } from "node:crypto";

/** The start of the file's SHA-256. */
export function revisionOf(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}
