import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { transpile } from "@bytecodealliance/jco-transpile";
import { temporaryFolder } from "../tests/support/folder.js";
import * as model from "../tests/support/model.js";
import { typedArguments } from "../tests/support/typed.js";
import { workload } from "../tests/support/workload.js";
import { heading, race, ratioRow } from "./lib/measure.js";

const { files } = await transpile("pkg/component.wasm");
const folder = temporaryFolder({ ...files, "package.json": { type: "module" } });
const { check } = await import(pathToFileURL(join(folder, "component.js")));

heading("The component's `report` under jco", "plain JavaScript");
for (const records of [10, 100_000]) {
  const input = { ...workload({ records, seed: 53 }), subject: undefined };
  const typed = typedArguments(input);
  const sides = [() => check.report(...typed), () => model.report(input)];
  assert.deepEqual(...sides.map((side) => side().map(({ count }) => Number(count))));
  ratioRow(`${records.toLocaleString("en-US")} records`, await race(...sides), 2);
}
