import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { transpile } from "@bytecodealliance/jco-transpile";
import { pack } from "../examples/pack-records.js";
import { questionOf } from "../tests/support/component.js";
import { temporaryFolder } from "../tests/support/folder.js";
import * as model from "../tests/support/model.js";
import { typedArguments } from "../tests/support/typed.js";
import { workload } from "../tests/support/workload.js";
import { heading, race, ratioRow } from "./lib/measure.js";

const { files } = await transpile("pkg/component.wasm");
const folder = temporaryFolder({ ...files, "package.json": { type: "module" } });
const { check, limits } = await import(pathToFileURL(join(folder, "component.js")));

const counts = (side) => side().map(({ count }) => Number(count));

heading("The component's `report` under jco", "plain JavaScript");
for (const length of [10, 100_000]) {
  const input = { ...workload({ records: length, seed: 53, budgets: true }), subject: undefined };
  const [question, packed] = [questionOf(input), pack(input.records)];
  const text = JSON.stringify(input.records);
  const ledger = new limits.Ledger();
  ledger.append(text);
  const report = (tag, val) => limits.report(question, { tag, val });
  const plain = () => model.report(input);
  const compare = async (work, ours, theirs, target) => {
    assert.deepEqual(counts(ours), counts(theirs));
    const times = await race(ours, theirs, { rounds: 5 });
    ratioRow(`${length.toLocaleString("en-US")} records ${work}`, times, target);
  };
  await compare("in a ledger", () => report("ledger", ledger), plain, 2);
  await compare("that are packed", () => report("packed", packed), plain, 2);
  await compare("as objects, to pack", () => report("packed", pack(input.records)), plain, 2);
  // The component turns down an empty question before it reads a record.
  const cross = () =>
    assert.throws(() => limits.report("", { tag: "packed", val: pack(input.records) }));
  if (length > 10)
    ratioRow("the floor: only packing and crossing", await race(cross, plain, { rounds: 5 }));
  const parsed = () => model.report({ ...input, records: JSON.parse(text) });
  await compare("as JSON, for both to parse", () => report("json", text), parsed);

  const daily = { ...workload({ records: length, seed: 53 }), subject: undefined };
  const typed = typedArguments(daily);
  await compare(
    "typed, through `check`",
    () => check.report(...typed),
    () => model.report(daily),
  );
}
