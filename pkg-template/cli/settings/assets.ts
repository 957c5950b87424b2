// The page's own files. They are all read at the start, so no request ever names a path on disk.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { QuotaError } from "../../input/error.js";

export interface Asset {
  type: string;
  body: Uint8Array | string;
}

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
};

export function readAssets(): Map<string, Asset> {
  const folder = join(import.meta.dirname, "../page");
  if (!existsSync(join(folder, "index.html"))) {
    throw new QuotaError("bad-setup", folder, "holds no page. Run `npm run build -- page`");
  }
  const assets = new Map<string, Asset>();
  for (const name of readdirSync(folder)) {
    const type = TYPES[extname(name)];
    const path = name === "index.html" ? "/" : `/${name}`;
    if (type) assets.set(path, { type, body: readFileSync(join(folder, name)) });
  }
  return assets;
}
