import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const root = mkdtempSync(join(tmpdir(), "daily-quota-"));
process.once("exit", () => rmSync(root, { recursive: true, force: true }));

/** A new folder that holds `files`, and is removed when the process ends. Objects become JSON. */
export function temporaryFolder(files = {}) {
  const folder = mkdtempSync(join(root, "test-"));
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}
