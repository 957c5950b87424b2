// Playwright drives only its own build of Firefox, and Puppeteer the system's.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { findFirefox } from "../../scripts/lib/setup.js";
import { leaf, NOW, organization, used } from "../support/fixtures.js";
import { startSettings } from "../support/settings.js";
import { jsonLines } from "../support/transcripts.js";
import { consumer } from "./consumer.js";

test("in Firefox, the Settings page follows usage, previews an edit and saves it", async (t) => {
  const { url, folder, env, tokens } = await startSettings(
    t,
    { "organization.json": organization({ lab: leaf() }), "usage.jsonl": jsonLines([used(7)]) },
    ["--records", "usage.jsonl", "--now", NOW],
    join(consumer({}).folder, "node_modules/.bin/daily-quota"),
  );
  const browser = await launch({
    browser: "firefox",
    executablePath: findFirefox(),
    env,
    timeout: 120_000,
  });
  t.after(() => browser.close());
  const [page, errors] = [await browser.newPage(), []];
  page.on("pageerror", (error) => errors.push(error));
  const shows = (selector, words) =>
    page.waitForFunction(
      (...[selector, words]) => document.querySelector(selector)?.textContent.includes(words),
      { polling: 100 },
      selector,
      words,
    );

  await page.goto(url);
  await shows("article", "7 of 100");
  appendFileSync(join(folder, "usage.jsonl"), jsonLines([used(93)]));
  await shows("article", "Spent");
  await page.locator('[aria-label="Edit lab"]').click();
  await page.locator("#limit").fill("400");
  await shows("dialog", "100 of 400");
  await page.locator("dialog .primary").click();
  await page.locator(".masthead .primary").click();
  await shows(".masthead", "Nothing to save");
  assert.deepEqual([tokens().daily.lab, errors], [leaf({ limit: 400 }), []]);
});
