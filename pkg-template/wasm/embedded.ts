/** The wasm travels inside the JavaScript, so that no bundler or browser has a file to find. */
export const load = (base64: string): Uint8Array => Uint8Array.fromBase64(base64);
