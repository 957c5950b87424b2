// Builds www/dist, and the package that it uses. It takes the same parts as build.js.

import { buildWww } from "./lib/build.js";

await buildWww(process.argv.slice(2));
