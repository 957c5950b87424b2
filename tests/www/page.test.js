import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { history, mayLaunch, report } from "daily-quota";
import {
  KEY_A,
  KEY_B,
  KEY_C,
  leaf,
  NOW,
  organization,
  unknown,
  used,
} from "../support/fixtures.js";
import { shows } from "../support/page.js";
import { jsonLines } from "../support/transcripts.js";
import { LABELS, visit } from "./static.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const EARLIER = "2026-06-10T12:00:00Z";
const settings = {
  ...organization(
    { lab: leaf({ limit: 2000 }), [MARKUP]: leaf({ limit: 0 }) },
    { [KEY_A]: leaf({ limit: 1500 }), [KEY_C]: leaf() },
  ),
  agents: ["kept"],
};
const lineages = [[KEY_A, KEY_B]];
const records = [
  used(2500, { at: "2026-06-08T12:00:00Z" }),
  used(1234, { at: EARLIER, modelKeyId: KEY_B }),
  unknown(1),
];
const input = { settings, records, lineages, now: NOW };
const files = {
  "org.json": settings,
  "usage.jsonl": jsonLines(records),
  "keys.json": lineages,
  "bad.jsonl": jsonLines([used(1), used("x")]),
  "bad-leaf.json": organization({ lab: leaf({ timeZone: "PST" }) }),
};

async function visitWithFiles(t) {
  const helpers = await visit(t, files);
  await helpers.pick(LABELS.org, "org.json");
  await shows(helpers.page, "Open your usage records");
  assert.equal(await helpers.page.locator("meter").count(), 0);
  await helpers.pick(LABELS.usage, "usage.jsonl");
  await shows(helpers.page, "Open your key lineages");
  await helpers.pick(LABELS.keys, "keys.json");
  await shows(helpers.page, "1,234");
  return helpers;
}

const grouped = (number) => number.toLocaleString("en-US");

test("it opens on marked sample data, the spent quota first, under a strict policy", async (t) => {
  const { page } = await visit(t);
  await shows(page, "Sample data.");
  await shows(page, "own use of the account");
  const states = await page.locator('article:not([aria-label^="Budget"]) .badge').allTextContents();
  assert.deepEqual(states, ["Spent", "Past 80%", "Fine", "Fine", "Orphaned"]);
  const policy = await page.locator("meta[http-equiv]").getAttribute("content");
  assert.deepEqual(policy.match(/'\S*unsafe\S*'/g), ["'wasm-unsafe-eval'"]);
});

test("each quota's numbers are those of the Node API, and a name is only ever text", async (t) => {
  const { card, page } = await visitWithFiles(t);
  const histories = history({ ...input, days: 30 });
  for (const [index, { id, count, limit, remaining }] of report(input).entries()) {
    const stopped = histories[index].days.filter((day) => day.count >= limit).length;
    await shows(card(id), `${grouped(count)} of ${grouped(limit)} tokens`);
    await shows(card(id), `stopped ${stopped} of the last 30 days`);
    await shows(card(id), "Thu 05:00 America/Chicago");
    await shows(card(id), "Thu 19:00 your time");
    assert.ok((await card(id).locator(".remaining").textContent()).endsWith(grouped(remaining)));
  }
  await shows(card("lab"), "The count is a floor");
  await shows(card(KEY_A), KEY_B);
  await shows(card(KEY_C), "Orphaned");
  assert.equal(await page.locator("main img").count(), 0);
});

test("an edit is previewed as it is typed, and downloaded with all else kept", async (t) => {
  const { press, type, dialog, card, download, folder } = await visitWithFiles(t);
  await press("Edit lab");
  await shows(dialog, "Once it is spent");
  await dialog.locator("canvas[width]").waitFor();
  const picture = () => dialog.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  const before = await picture();
  await type("Tokens a day", "1.2k");
  const lowered = organization({ lab: leaf({ limit: 1200 }) });
  await shows(
    dialog,
    mayLaunch({ ...input, settings: lowered, subject: { account: "lab" } }).message,
  );
  await shows(dialog, "stopped 2 of the last 30 days");
  assert.notEqual(await picture(), before);
  await shows(card("lab"), "of 2,000");

  await press("Change quota");
  await shows(card("lab"), "Spent");
  assert.equal(
    await download(),
    readFileSync(join(folder, "org.json"), "utf8").replace("2000", "1200"),
  );
});

test("add, move, reset and remove each write since by the rules", async (t) => {
  const { press, type, dialog, download } = await visitWithFiles(t);
  await press("Add a quota");
  await type("Account name", "__proto__");
  await type("Tokens a day", "5");
  await press("Add quota");
  await press(`Move ${KEY_A}`);
  await type("Key id", KEY_B);
  await shows(dialog, "1,234 of 1,500");
  await press("Move quota");
  await press("Reset lab");
  await shows(dialog, "0 of 2,000");
  await press("Reset quota");
  for (const id of [KEY_C, MARKUP]) {
    await press(`Remove ${id}`);
    await press("Remove quota");
  }
  const added = { limit: 5, since: NOW, reset: "00:00", timeZone: "Asia/Tokyo" };
  assert.deepEqual(JSON.parse(await download()).launch.limits.tokens, {
    daily: { lab: leaf({ limit: 2000, since: NOW }), ["__proto__"]: added },
    keys: { [KEY_B]: leaf({ limit: 1500 }) },
  });
});

test("every bad field is explained beside it, and the zones can be searched", async (t) => {
  const { press, type, dialog } = await visit(t);
  await press("Add a quota");
  for (const [label, id, text, words] of [
    ["Account name", "id", "research", "has a quota already"],
    ["Tokens a day", "limit", "40.000", "such as 40M"],
    ["Day starts at", "reset", "5am", "HH:MM"],
    ["Time zone", "timeZone", "PST", "IANA name"],
  ]) {
    await type(label, text);
    await shows(dialog.locator(`#${id}-help.error`), words);
  }
  assert.equal(await dialog.getByRole("button", { name: "Add quota" }).isDisabled(), true);
  const zone = dialog.locator('#zones [value="America/New_York"]');
  assert.equal(await zone.getAttribute("label"), "New York");
});

test("another moment is previewed, with a note before a day of 23 or 25 hours", async (t) => {
  const { page, card, press } = await visitWithFiles(t);
  for (const [moment, words] of [
    ["2026-06-09T00:00", "2,500 of 2,000"],
    ["2026-06-10T20:59", /^0 of 2,000/],
    ["2026-03-07T03:00", "the next day is 23 hours long"],
    ["2026-10-31T03:00", "the next day is 25 hours long"],
  ]) {
    await page.getByLabel("Preview at").fill(moment);
    await shows(card("lab"), words);
  }
  await press("Back to now");
  await shows(card("lab"), "1,234 of 2,000");
});

test("a bad file shows check failed with its line and no count, and edits survive it", async (t) => {
  const { page, press, type, pick, card } = await visitWithFiles(t);
  await press("Edit lab");
  await type("Tokens a day", "7777");
  await press("Change quota");
  await pick(LABELS.usage, "bad.jsonl");
  await pick(LABELS.org, "bad-leaf.json");
  await shows(
    page.getByRole("alert"),
    /Check failed.*bad\.jsonl:2: records\[1\]\.input is "x".*bad-leaf\.json:18/,
  );
  assert.equal(await page.locator("meter, canvas, .tallies li").count(), 0);
  await press("Go back to what was open");
  await shows(card("lab"), "1,234 of 7,777");
});

test("a broken quota can be mended in the page", async (t) => {
  const { page, press, type, pick, card } = await visitWithFiles(t);
  await pick(LABELS.org, "bad-leaf.json");
  await shows(page.getByRole("alert"), "timeZone");
  await press("Edit lab");
  await type("Time zone", "America/Los_Angeles");
  await press("Change quota");
  await shows(card("lab"), "1,234 of 100");
});

test("a quota is edited by keyboard alone, and the focus comes back", async (t) => {
  const { page, card } = await visit(t);
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel);
  for (let tabs = 0; (await focused()) !== "Edit research"; tabs++) {
    assert.ok(tabs < 40);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type("1M\n");
  await shows(card("research"), "of 1,000,000 tokens");
  assert.equal(await focused(), "Edit research");
});
