import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { leaf, organization, used } from "../support/fixtures.js";
import { shows } from "../support/page.js";
import { LABELS, visit, visitWith } from "./static.js";

const PHONE = { viewport: { width: 375, height: 553 }, hasTouch: true };

/** Whether its top and bottom are on the screen, under nothing else. */
const isInView = (place) =>
  place.evaluate((element) => {
    const { left, top, bottom, width } = element.getBoundingClientRect();
    const at = (y) => document.elementFromPoint(left + width / 2, y);
    return [top + 2, bottom - 2].every((y) => element.contains(at(y)));
  });

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 340],
]) {
  test(`${colorScheme}, ${width} wide: axe finds nothing, and nothing overflows`, async (t) => {
    const options = { colorScheme, viewport: { width, height: 800 } };
    const { page, press, type, pick } = await visit(t, { "bad.jsonl": "{" }, options);
    await page.evaluate(axe.source);
    const audit = async () => {
      const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
      );
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    };
    await audit();
    await press("Edit research-month");
    await audit();
    await type("Time zone", "PST");
    await audit();
    await press("Cancel");
    await pick(LABELS.usage, "bad.jsonl");
    await shows(page, "Check failed");
    await audit();
  });
}

test("on a phone, a field and its error stay in view, and targets are 44 px", async (t) => {
  const { page, press, type, dialog } = await visit(t, {}, PHONE);
  const small = () =>
    page
      .locator("button, select, input:not([type=radio]), label:has([type=radio])")
      .evaluateAll((all) =>
        all
          .filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44)
          .map(({ outerHTML }) => outerHTML),
      );
  await press("Add a quota");
  assert.deepEqual(await small(), []);
  await type("Time zone", "PST");
  await shows(dialog, "IANA name");
  assert.equal(await isInView(page.locator("#timeZone")), true);
  assert.equal(await isInView(page.locator("#timeZone-help")), true);
});

test("in a long list, only near charts exist, and a failure stays in view", async (t) => {
  const daily = Array.from({ length: 100 }, (_, at) => [`team-${at}`, leaf()]);
  const settings = organization(Object.fromEntries(daily));
  const more = { "bad.jsonl": "{" };
  const { page, card, drop, alert } = await visitWith(t, { settings, records: [used(1)], more });
  const drawn = "canvas[style*=display]";
  await card("team-0").locator(drawn).waitFor();
  await card("team-99").scrollIntoViewIfNeeded();
  await card("team-99").locator(drawn).waitFor();
  await card("team-0").locator(drawn).waitFor({ state: "detached" });
  assert.ok((await page.locator(drawn).count()) < 10);
  await drop("bad.jsonl");
  await shows(alert, "bad.jsonl:1");
  assert.ok((await page.evaluate(() => scrollY)) > 1000);
  assert.equal(await isInView(alert), true);
});
