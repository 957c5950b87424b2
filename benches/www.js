// The Settings page in Chromium, with 1,000,000 records and 100 quotas.

import { join } from "node:path";
import { launchChromium, serve } from "../tests/support/browser.js";
import { temporaryFolder } from "../tests/support/folder.js";
import { jsonLines } from "../tests/support/transcripts.js";
import { NOW, workload } from "../tests/support/workload.js";
import { heading, median, sizeRow } from "./lib/measure.js";

const stamp = (at) => new Date(at - NOW + Date.now()).toISOString();
const input = workload({ records: 1e6, accounts: 20, agents: 80, hours: 30 * 24, stamp, seed: 31 });
const files = {
  "Organization file": input.settings,
  "Key lineages": input.lineages,
  "Usage records": jsonLines(input.records),
};
const folder = temporaryFolder(files);

const [browser, site] = await Promise.all([launchChromium(), serve("www", "dist")]);
const page = await browser.newPage();
await page.goto(site.url);
await page.evaluate(() => {
  globalThis.stalls = [];
  const note = (list) => globalThis.stalls.push(...list.getEntries().map((task) => task.duration));
  new PerformanceObserver(note).observe({ type: "longtask" });
});
const start = performance.now();
for (const label of Object.keys(files))
  await page.getByLabel(label).setInputFiles(join(folder, label));
await page.locator("progress").waitFor();
await page.locator("article meter").nth(99).waitFor();
const loading = performance.now() - start;
const stall = await page.evaluate(() => Math.max(50, ...globalThis.stalls));

await page.getByRole("button", { name: "Edit team-account-0" }).click();
await page.locator("dialog canvas[width]").waitFor();
const previews = await page.evaluate(async () => {
  const times = [];
  for (let edit = 1; edit <= 60; edit++) {
    await new Promise((resume) => setTimeout(resume, 30));
    const [id, value] =
      edit % 2 ? ["limit", `${edit}M`] : ["reset", `05:${String(edit - 1).padStart(2, "0")}`];
    const preview = document.querySelector(".preview");
    const changed = new Promise((resume) =>
      new MutationObserver(resume).observe(preview, { subtree: true, characterData: true }),
    );
    const start = performance.now();
    Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("input"));
    await changed;
    // Asking for a size makes the browser lay the page out.
    preview.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
});
await Promise.all([browser.close(), site.close()]);

heading("The Settings page, 1,000,000 records and 100 quotas", "");
sizeRow("loading", loading, undefined, "ms");
sizeRow("longest pause while loading (50 is the least seen)", stall, undefined, "ms");
sizeRow("keystroke to preview, median of 60", median(previews), 16, "ms");
sizeRow("keystroke to preview, slowest", Math.max(...previews), 16, "ms");
