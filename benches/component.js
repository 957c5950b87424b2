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
const { check, ledgers } = await import(pathToFileURL(join(folder, "component.js")));

heading("The component's `report` under jco", "plain JavaScript");
for (const records of [10, 100_000]) {
  const input = { ...workload({ records, seed: 53 }), subject: undefined };
  const typed = typedArguments(input);
  const ledger = new ledgers.Ledger();
  ledger.append(typed[0].records);
  const [inList, inLedger] = [check, ledger].map((holder) => () => holder.report(...typed));
  const plain = () => model.report(input);
  const counts = (side) => side().map(({ count }) => Number(count));
  for (const side of [inList, inLedger]) assert.deepEqual(counts(side), counts(plain));
  const size = `${records.toLocaleString("en-US")} records`;
  ratioRow(`${size} in a list`, await race(inList, plain), 2);
  ratioRow(`${size} in a ledger`, await race(inLedger, plain), 2);
}
