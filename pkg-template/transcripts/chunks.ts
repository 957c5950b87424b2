import { closeSync, openSync, readSync } from "node:fs";

/** A file's bytes from `offset` on, each piece in the same buffer. A deleted file has none. */
export function* chunksOf(path: string, offset: number, buffer: Uint8Array): Generator<Uint8Array> {
  let file: number;
  try {
    file = openSync(path, "r");
  } catch (thrown) {
    // Claude Code deletes old transcripts as it starts.
    if ((thrown as NodeJS.ErrnoException).code === "ENOENT") return;
    throw thrown;
  }
  try {
    for (let position = offset; ;) {
      const size = readSync(file, buffer, 0, buffer.length, position);
      if (size === 0) return;
      position += size;
      yield buffer.subarray(0, size);
    }
  } finally {
    closeSync(file);
  }
}
