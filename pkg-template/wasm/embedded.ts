/** The wasm travels inside the JavaScript, so that no bundler or browser has a file to find. */
export function load(base64: string): Uint8Array {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}
