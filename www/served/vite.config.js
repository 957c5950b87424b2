import page from "../vite.config.js";

export default {
  ...page,
  publicDir: "../public",
  build: {
    ...page.build,
    outDir: "../../pkg/page",
    emptyOutDir: true,
    assetsDir: "",
    license: { fileName: "LICENSES.md" },
  },
};
