import { QuotaError } from "../input/error.js";
import { unexpected } from "../input/given.js";
import { encodingOf } from "./encoding.js";

/** A file's bytes, from wherever the host has them. */
export interface SourceFile {
  /** What errors call it. */
  name: string;
  /** Its bytes in pieces of any size, such as a Node stream or `file.stream()`. */
  chunks: Iterable<ArrayBufferView> | AsyncIterable<ArrayBufferView>;
}

/** Wasm memory never shrinks, so a large piece crosses in parts. */
const PART = 1 << 18;

/** Hands the file to `take` as UTF-8, and gives the encoding that it was in. */
export async function feed(file: SourceFile, take: (part: Uint8Array) => void): Promise<string> {
  let decoder: TextDecoder | undefined;
  const pass = (part: Uint8Array, stream: boolean) =>
    take(decoder ? transcode(file.name, decoder, part, stream) : part);

  let start: number[] | undefined = [];
  for await (const chunk of file.chunks) {
    // Text would cross as a run of zero bytes, and count as no usage.
    if (!ArrayBuffer.isView(chunk)) throw unexpected("bad-file", file.name, chunk, "bytes");
    const bytes = new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    if (start) {
      const mark: number[] = [...start, ...bytes.subarray(0, 2 - start.length)];
      if (mark.length < 2) {
        start = mark;
        continue;
      }
      const encoding = encodingOf(Uint8Array.from(mark));
      if (encoding !== "utf-8") decoder = new TextDecoder(encoding, { fatal: true });
      if (start.length > 0) pass(Uint8Array.from(start), true);
      start = undefined;
    }
    for (let at = 0; at < bytes.length; at += PART) pass(bytes.subarray(at, at + PART), true);
  }
  if (start || decoder) pass(Uint8Array.from(start ?? []), false);
  return decoder?.encoding ?? "utf-8";
}

function transcode(name: string, decoder: TextDecoder, part: Uint8Array, stream: boolean) {
  try {
    return new TextEncoder().encode(decoder.decode(part, { stream }));
  } catch (cause) {
    throw new QuotaError("bad-file", name, "starts as UTF-16 text, and is not", { cause });
  }
}
