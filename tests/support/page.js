// What the tests of both Settings pages do in a tab.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

export const shows = (place, words) => place.getByText(words).first().waitFor();
export const hides = (place, words) =>
  place.getByText(words).first().waitFor({ state: "detached" });

/** A tab in Tokyo. The test fails on any error, policy violation or request to elsewhere. */
export async function newTab(t, browser, url, options) {
  const page = await browser.newPage({ timezoneId: "Asia/Tokyo", ...options });
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error));
  page.on("console", (message) => {
    const isRefusal = /^Failed to load resource: .*(409|422|ERR_CONNECTION|ERR_EMPTY)/.test(
      message.text(),
    );
    if (message.type() === "error" && !isRefusal) troubles.push(message.text());
  });
  page.on("request", (it) => it.url().startsWith(url) || troubles.push(it.url()));
  t.after(() => page.close().then(() => assert.deepEqual(troubles, [])));

  const dialog = page.getByRole("dialog");
  const button = (name) => page.getByRole("button", { name, exact: true });
  const field = (name) => dialog.getByLabel(name, { exact: true });
  return {
    page,
    dialog,
    button,
    alert: page.getByRole("alert"),
    card: (id) =>
      page.getByRole("article").filter({ has: page.locator("h3").getByText(id, { exact: true }) }),
    press: (name) => button(name).click(),
    type: (name, text) => field(name).fill(text),
    choose: (name, label) => field(name).selectOption({ label }),
    async download(name = "Download") {
      const [file] = await Promise.all([page.waitForEvent("download"), button(name).click()]);
      return readFileSync(await file.path(), "utf8");
    },
  };
}
