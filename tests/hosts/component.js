// The component and its cases, as a project that has installed the package finds them.

import { createRequire } from "node:module";
import { join } from "node:path";
import { isForLimits } from "../support/component.js";
import { consumer, tool } from "./consumer.js";

export const { folder, run, installed } = consumer();
export const require = createRequire(join(folder, "package.json"));
export const component = require.resolve("daily-quota/component.wasm");
export const plugin = require("daily-quota");
const allCases = require("daily-quota/conformance.json");
export const limitsCases = allCases.filter(isForLimits);
export const cases = allCases.filter((one) => !one.javascriptOnly);
export const prunedCases = allCases.filter((one) => one.pruned);

export function transpiled() {
  run(tool("jco"), ["transpile", component, "--out-dir", "limit-check"]);
  return import(join(folder, "limit-check/component.js"));
}
