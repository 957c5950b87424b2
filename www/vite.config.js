export default {
  // Relative addresses let the page live under any sub-path.
  base: "./",
  // Most of the one script is the wasm, which the first paint needs.
  build: { chunkSizeWarningLimit: 1500 },
};
