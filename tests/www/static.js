// The static page in Chromium, beside a folder of files to pick or drop.

import { join } from "node:path";
import { after } from "node:test";
import { launchChromium, serve } from "../support/browser.js";
import { NOW } from "../support/fixtures.js";
import { temporaryFolder } from "../support/folder.js";
import { hides, newTab } from "../support/page.js";

const [browser, site] = await Promise.all([launchChromium(), serve("www", "dist")]);
after(() => Promise.all([browser.close(), site.close()]));

export const LABELS = { org: "Organization file", usage: "Usage records", keys: "Key lineages" };

/** Opens the page at `NOW`, on its sample. */
export async function visit(t, files = {}, options = {}) {
  const [tab, folder] = [await newTab(t, browser, site.url, options), temporaryFolder(files)];
  const { page } = tab;
  const paths = (names) => names.map((name) => join(folder, name));
  await page.clock.setFixedTime(NOW);
  await page.goto(site.url);
  await page.locator("meter").first().waitFor();
  const session = await page.context().newCDPSession(page);
  return {
    ...tab,
    folder,
    pick: (label, ...names) => page.getByLabel(label).setInputFiles(paths(names)),
    async drop(...names) {
      const data = { items: [], files: paths(names), dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"]) {
        await session.send("Input.dispatchDragEvent", { type, x: 200, y: 20, data });
      }
    },
  };
}

/** Opens the page on this document, records and lineages. */
export async function visitWith(t, { settings, records, lineages = [], more }, options) {
  const files = { "org.json": settings, "usage.json": records, "lineages.json": lineages };
  const tab = await visit(t, { ...files, ...more }, options);
  await tab.pick(LABELS.org, "org.json");
  await tab.pick(LABELS.keys, "lineages.json");
  await tab.pick(LABELS.usage, "usage.json");
  await tab.page.getByText("usage.json", { exact: true }).waitFor();
  await hides(tab.page, /^Reading /);
  return tab;
}
