// Both Settings pages in Chromium, with 1,000,000 records and 100 quotas.

import { join } from "node:path";
import { launchChromium, serve } from "../tests/support/browser.js";
import { startSettings } from "../tests/support/settings.js";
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
const [org, lineages, records] = Object.keys(files);

const [browser, site, server] = await Promise.all([
  launchChromium(),
  serve("www", "dist"),
  startSettings(
    { after: (stop) => process.once("exit", stop) },
    files,
    Object.entries({ org, lineages, records }).map(([name, file]) => `--${name}=${file}`),
  ),
]);

await measure("The static Settings page", async (page) => {
  await page.goto(site.url);
  for (const label of Object.keys(files)) {
    await page.getByLabel(label).setInputFiles(join(server.folder, label));
  }
});
await measure("The page of daily-quota settings", (page) => page.goto(server.url));
server.child.kill();
await Promise.all([browser.close(), site.close()]);

async function measure(name, load) {
  const page = await browser.newPage();
  await page.addInitScript(() => {
    globalThis.stalls = [];
    const note = (list) => globalThis.stalls.push(...list.getEntries().map((it) => it.duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
  });
  const start = performance.now();
  await load(page);
  await page.locator("article meter").nth(99).waitFor({ timeout: 120_000 });
  const loading = performance.now() - start;
  const stall = await page.evaluate(() => Math.max(50, ...globalThis.stalls));

  await page.getByRole("button", { name: "Edit team-account-0" }).click();
  await page.locator("dialog canvas[width]").waitFor();
  const previews = await page.evaluate(typeAndTime);
  await page.close();

  heading(`${name}, 1,000,000 records and 100 quotas`, "");
  sizeRow("loading", loading, undefined, "ms");
  sizeRow("longest pause while loading (50 is the least seen)", stall, undefined, "ms");
  for (const [field, times] of Object.entries(previews)) {
    sizeRow(`keystroke in ${field} to preview, median of 30`, median(times), 16, "ms");
    sizeRow(`keystroke in ${field} to preview, slowest`, Math.max(...times), 16, "ms");
  }
}

async function typeAndTime() {
  const times = { limit: [], reset: [] };
  for (let edit = 1; edit <= 60; edit++) {
    await new Promise((resume) => setTimeout(resume, 100));
    const reset = `05:${String(edit - 1).padStart(2, "0")}`;
    const [id, value, shown] =
      edit % 2 ? ["limit", `${edit}M`, `of ${edit},000,000`] : ["reset", reset, reset];
    const figures = document.querySelector(".preview .figures");
    const changed = Promise.withResolvers();
    const observer = new MutationObserver(() => {
      if (figures.textContent.includes(shown)) changed.resolve();
    });
    observer.observe(figures, { subtree: true, characterData: true });
    const start = performance.now();
    Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("input"));
    await changed.promise;
    // Asking for a size makes the browser lay the page out.
    figures.getBoundingClientRect();
    times[id].push(performance.now() - start);
    observer.disconnect();
  }
  return times;
}
