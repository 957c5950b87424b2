import { unexpected } from "../input/given.js";

/** A file's bytes, from wherever the host has them. */
export interface SourceFile {
  /** What errors call it. */
  name: string;
  /** Its bytes in pieces of any size, such as a Node stream or `file.stream()`. */
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

/** Wasm memory never shrinks, so a large piece crosses in parts. */
const PART = 1 << 18;

export async function feed(file: SourceFile, take: (part: Uint8Array) => void): Promise<void> {
  for await (const chunk of file.chunks) {
    // Text would cross as a run of zero bytes, and count as no usage.
    if (!ArrayBuffer.isView(chunk)) throw unexpected("bad-file", file.name, chunk, "bytes");
    for (let start = 0; start < chunk.length; start += PART) {
      take(chunk.subarray(start, start + PART));
    }
  }
}
