// The encodings that a byte order mark makes certain, and UTF-8.

import { QuotaError } from "../input/error.js";

const MARKED: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

export const encodingOf = (bytes: Uint8Array): string =>
  MARKED[bytes.subarray(0, 2).join()] ?? "utf-8";

/** The text, with its byte order mark if it has one. */
export function decode(name: string, bytes: Uint8Array, encoding: string): string {
  try {
    const text = new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
    // UTF-32, and UTF-16 with no mark, have a zero among their first characters.
    if (text.slice(0, 2).includes("\0")) throw new TypeError("a zero character");
    return text;
  } catch (cause) {
    const problem = "is not UTF-8 text, or UTF-16 with a byte order mark. Save it as UTF-8";
    throw new QuotaError("bad-file", name, problem, { cause });
  }
}

/** `TextEncoder` writes only UTF-8, and a browser has no `Buffer`. */
export function encode(text: string, encoding: string): Uint8Array<ArrayBuffer> {
  if (encoding === "utf-8") return new TextEncoder().encode(text);
  const units = new DataView(new ArrayBuffer(text.length * 2));
  for (let index = 0; index < text.length; index++) {
    units.setUint16(index * 2, text.charCodeAt(index), encoding === "utf-16le");
  }
  return new Uint8Array(units.buffer);
}
