// A bare `node:vm` context has no TextEncoder or TextDecoder. The URI functions are part of the
// language, and speak UTF-8 too.

class UriEncoder {
  encode(text: string): Uint8Array {
    const bytes = unescape(encodeURIComponent(text.toWellFormed()));
    return Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  }

  encodeInto(text: string, into: Uint8Array): { read: number; written: number } {
    const bytes = this.encode(text).subarray(0, into.length);
    into.set(bytes);
    return { read: text.length, written: bytes.length };
  }
}

class UriDecoder {
  decode(bytes: Uint8Array = new Uint8Array()): string {
    const escaped = Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, "0")}`);
    return decodeURIComponent(escaped.join(""));
  }
}

export const Encoder = globalThis.TextEncoder ?? UriEncoder;
export const Decoder = globalThis.TextDecoder ?? UriDecoder;
