import assert from "node:assert/strict";
import { test } from "node:test";
import { KEY_A, KEY_B, KEY_C, leaf, organization, used } from "../support/fixtures.js";
import { hides, shows } from "../support/page.js";
import { visitWith } from "./static.js";

const MORNING = "2026-06-10T12:00:00Z";
const usual = {
  settings: organization({ lab: leaf({ limit: 1000 }) }, { [KEY_A]: leaf({ limit: 1500 }) }),
  records: [used(1234, { at: MORNING, modelKeyId: KEY_B })],
  lineages: [[KEY_A, KEY_B]],
};

async function addKeyQuota({ press, type, dialog }, id) {
  await press("Add a quota");
  await dialog.getByLabel("A model key").check();
  await type("Key id", id);
  await type("Tokens a day", "9000");
  await type("Time zone", "UTC");
}

test("a move offers the agent's keys, and refuses to lift a limit by a typo", async (t) => {
  const { press, type, dialog, button, card } = await visitWith(t, usual);
  await press(`Move ${KEY_A}`);
  await type("Key id", KEY_C);
  await shows(dialog.locator("#id-help.error"), "lineage");
  assert.equal(await button("Move quota").isDisabled(), true);
  await press(KEY_B);
  await press("Move quota");
  await shows(card(KEY_B), "1,234 of 1,500");

  await press("Move lab");
  await type("Account name", "labb");
  assert.equal(await button("Move quota").isDisabled(), true);
  await dialog.getByLabel("Take it off this file's own account").check();
  await press("Move quota");
  await shows(card("labb"), /^0 of 1,000/);
});

test("a dialog says what becomes of the count, and of the agent's other quota", async (t) => {
  const tab = await visitWith(t, usual);
  const { press, type, dialog } = tab;
  await addKeyQuota(tab, KEY_B);
  await shows(dialog, `The quota on ${KEY_A} stays, and still refuses`);
  await press("Cancel");
  await press("Edit lab");
  await shows(dialog, "keeps what it has counted");
  await type("Day starts at", "12:00");
  await shows(dialog, "Its count goes from 1,234 to 0.");
});

test("a key quota that is removed and added on the new key keeps its count", async (t) => {
  const tab = await visitWith(t, usual);
  await tab.press(`Remove ${KEY_A}`);
  await tab.press("Remove quota");
  await addKeyQuota(tab, KEY_B);
  await tab.press("Add quota");
  await shows(tab.card(KEY_B), "1,234 of 9,000");
  const { keys } = JSON.parse(await tab.download()).launch.limits.tokens;
  assert.deepEqual(Object.keys(keys), [KEY_B]);
  assert.equal(keys[KEY_B].since, leaf().since);
});

test("a discard is undone, and an edit that changes nothing is none", async (t) => {
  const { page, press, type, card, dialog, button } = await visitWith(t, usual);
  await press("Edit lab");
  await type("Tokens a day", "1k");
  await press("Change quota");
  await dialog.waitFor({ state: "detached" });
  assert.equal(await button("Discard edits").count(), 0);

  await press("Edit lab");
  await type("Tokens a day", "7777");
  await press("Change quota");
  await press("Discard edits");
  await shows(card("lab"), "of 1,000");
  await press("Undo");
  await shows(card("lab"), "of 7,777");
  await shows(page, "Edits not downloaded yet");
});

test("a dialog says when it shows another moment, and can show the present", async (t) => {
  const { page, press, dialog } = await visitWith(t, usual);
  await shows(page.locator(".moment"), "Asia/Tokyo");
  await page.getByLabel("Preview at").fill("2026-06-09T09:00");
  await press("Edit lab");
  await shows(dialog, /This is not now.*Jun 9, 09:00 Asia\/Tokyo/);
  await shows(dialog, "Fine");
  await press("Show it now");
  await shows(dialog, "1,234 of 1,000");
  await hides(dialog, "This is not now");
});

test("a later since is dated, beside the whole day's total", async (t) => {
  const { press, card } = await visitWith(t, usual);
  await press("Reset lab");
  await press("Reset quota");
  await shows(
    card("lab"),
    "Counted only from Thu, Jun 11, 03:00 your time. The whole day has 1,234.",
  );
});

test("a share is exact, and a search finds a current key or a pasted name", async (t) => {
  const settings = organization({ lab: leaf({ limit: 1e6 }) }, { [KEY_A]: leaf() });
  const { page, card } = await visitWith(t, { ...usual, settings, records: [used(290_000)] });
  await shows(card("lab"), "29%");
  for (const [text, found, other] of [
    [KEY_B.toUpperCase(), KEY_A, "lab"],
    [" lab ", "lab", KEY_A],
  ]) {
    await page.getByRole("searchbox").fill(text);
    await card(other).waitFor({ state: "detached" });
    assert.equal(await card(found).count(), 1);
  }
});

test("a new quota shows behind any search or long list, and takes the focus", async (t) => {
  const daily = Array.from({ length: 120 }, (_, at) => [`team-${at}`, leaf({ limit: 0 })]);
  const settings = organization(Object.fromEntries(daily));
  const { page, press, type, card } = await visitWith(t, { settings, records: [] });
  const hasFocus = (selector) =>
    page.waitForFunction((it) => document.activeElement.matches(it), selector);
  await page.getByRole("searchbox").fill("team");
  await press("Add a quota");
  await type("Tokens a day", "5");
  await press("Add quota");
  await shows(card("lab"), "0 of 5");
  await shows(card("lab"), "of the last 30 days");
  await hasFocus('[aria-label="Edit lab"]');
  await press("Move team-0");
  await type("Account name", "moved");
  await press("Move quota");
  await hasFocus('[aria-label="Edit moved"]');
  await press("Remove moved");
  await press("Remove quota");
  await hasFocus("#quotas-title");
});

test("a quota that is a bare number is marked, and can be mended", async (t) => {
  const settings = organization({ ok: leaf(), lab: 5000 });
  const { page, press, card, alert } = await visitWith(t, { settings, records: [used(1)] });
  await shows(card("lab"), "Check failed");
  await press("Edit lab");
  await press("Change quota");
  await shows(card("lab"), "of 5,000 tokens");
  await shows(page, "2 fine");
  assert.equal(await alert.count(), 0);
});

test("another spelling of an account fails that card alone, and names both", async (t) => {
  const settings = organization({ lab: leaf(), ops: leaf(), Ops: leaf() });
  const records = [used(5, { account: "Lab" }), used(7, { account: "Ops" })];
  const { card, alert } = await visitWith(t, { settings, records });
  await shows(card("lab"), /"Lab".*"lab"/);
  await shows(alert, "refused under 1 limit");
  await shows(card("Ops"), "7 of 100");
  await shows(card("ops"), /^0 of 100/);
});

test("a misplaced quota fails the check, and an unlisted plug-in is shown", async (t) => {
  const misplaced = {
    ...organization({}),
    launch: { limts: { tokens: { daily: { lab: leaf() } } } },
  };
  const more = { "unlisted.json": { launch: usual.settings.launch } };
  const { page, alert, drop } = await visitWith(t, { ...usual, settings: misplaced, more });
  await shows(alert, /org\.json:\d+: launch\.limts.*belongs at/);
  await drop("unlisted.json");
  await shows(page, /Not enforced.*daily-quota enable/);
});
