import { chromium } from "playwright-core";
import { preview } from "vite";
import { findChromium } from "../../scripts/lib/setup.js";

export const launchChromium = () => chromium.launch({ executablePath: findChromium() });

/** Serves a folder of static files on loopback, under a sub-path. */
export async function serve(root, outDir = ".") {
  const server = await preview({
    root,
    configFile: false,
    base: "/some/path/",
    appType: "mpa",
    logLevel: "error",
    build: { outDir },
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
