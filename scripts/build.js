// Builds pkg/, installing whatever that needs. Name parts to rebuild only those:
// `npm run build -- ceilings`. The TypeScript is always rebuilt, and `ts` rebuilds nothing else.

import { build } from "./lib/build.js";

await build(process.argv.slice(2));
