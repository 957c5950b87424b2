// Cold start, memory and size. Each measurement gets a process of its own.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "rolldown";
import { temporaryFolder } from "../tests/support/folder.js";
import { workload } from "../tests/support/workload.js";
import { heading, median, ratioRow, sizeRow } from "./lib/measure.js";

const evaluate = (code) =>
  Number(execFileSync(process.execPath, ["--input-type=module", "-e", code], { encoding: "utf8" }));

// The model is bundled, as the package is, since each file adds to an import's time.
const { output } = await build({ input: "tests/support/model.js", write: false });
const FOLDER = temporaryFolder({
  "model.mjs": output[0].code,
  "nothing.mjs": "export const mayLaunch = () => null;",
});

const firstAnswer = (specifier) =>
  evaluate(`
    const input = JSON.parse(${JSON.stringify(JSON.stringify(workload({ records: 10 })))});
    const start = performance.now();
    (await import("${specifier}")).mayLaunch(input);
    console.log(performance.now() - start);`);

const growth = (options, prepare, work) =>
  evaluate(`
    import { wasmBytes } from "./tests/support/memory.js";
    import { workload } from "./tests/support/workload.js";
    const { Ledger, report } = await import("daily-quota");
    const input = { ...workload({ records: 1e6, ...${JSON.stringify(options)} }), subject: undefined };
    const ledger = new Ledger();
    report({ ...input, records: input.records.slice(-1000) });
    ${prepare};
    const before = wasmBytes();
    ${work};
    console.log(wasmBytes() - before);`);

heading("Start-up and memory", "plain JavaScript");
const starts = Array.from({ length: 21 }, () =>
  ["daily-quota", `${FOLDER}/model.mjs`, `${FOLDER}/nothing.mjs`].map(firstAnswer),
);
const [ours, plain, nothing] = [0, 1, 2].map((side) => median(starts.map((pair) => pair[side])));
ratioRow("import and first answer, new process", [ours, plain], 2);
ratioRow("the same, against importing an empty module", [ours, nothing]);

const arrays = growth({ unknownShare: 0.2 }, "", "report(input)");
sizeRow("wasm growth, arrays of 1,000 to 1,000,000", arrays / 1000, 0, "KB");
const append = "ledger.append(input.records)";
const oneByOne = "for (const record of input.records) ledger.append([record])";
for (const [order, options, prepare, work] of [
  ["one append", {}, "", append],
  ["reverse order", {}, "input.records.reverse()", append],
  ["an append each, 1,200 keys", { agents: 400 }, "", oneByOne],
  ["with costs, one append", { budgets: true }, "", append],
  ["with costs, unordered", { budgets: true, shuffled: true }, "", append],
  ["with costs, an append each, 1,200 keys", { budgets: true, agents: 400 }, "", oneByOne],
]) {
  const bytes = growth({ unknownShare: 0, ...options }, prepare, work) / 1e6;
  sizeRow(`ledger, a record: ${order}`, bytes, options.budgets ? 80 : 64, "B");
}
sizeRow("the module, gzipped", gzipSync(readFileSync("pkg/module.wasm")).length / 1000, 180, "KB");
