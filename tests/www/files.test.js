import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { KEY_A, KEY_B, leaf, organization, used } from "../support/fixtures.js";
import { hides, shows } from "../support/page.js";
import { jsonLines, response } from "../support/transcripts.js";
import { LABELS, visit, visitWith } from "./static.js";

const settings = organization({ lab: leaf({ limit: 2000 }) }, { [KEY_A]: leaf({ limit: 1500 }) });
const [records, lineages] = [[used(1234, { modelKeyId: KEY_B })], [[KEY_A, KEY_B]]];
const plain = organization({ lab: leaf({ limit: 2000 }) });
const transcript = (id, tokens) => jsonLines([response(id, tokens)]);

test("dropped files are told apart by what they hold, and [] is no records", async (t) => {
  const files = { a: settings, b: records, c: lineages, "none.json": [] };
  const { page, card, drop } = await visit(t, files);
  await drop("c", "b", "a");
  await shows(card(KEY_A), "1,234 of 1,500");
  assert.equal(await page.getByText("Sample").count(), 0);
  await drop("none.json");
  await shows(card(KEY_A), /^0 of 1,500/);
  await shows(card(KEY_A), "Fine");
});

test("a broken file fails in its own slot, and the error goes with the mended one", async (t) => {
  const more = {
    "x.json": JSON.stringify(settings, null, 2).replace(/\n}$/, ",\n}"),
    "y.json": `[["${KEY_A}",]]`,
  };
  const { page, card, drop, alert } = await visitWith(t, { settings, records, lineages, more });
  for (const [broken, label, mended] of [
    ["x.json", LABELS.org, "org.json"],
    ["y.json", LABELS.keys, "lineages.json"],
  ]) {
    await drop(broken);
    await shows(alert, "a trailing comma");
    await shows(page.locator(".source.failed"), label);
    await drop(mended);
    await shows(card(KEY_A), "1,234 of 1,500");
  }
});

test("JSON of another kind replaces nothing", async (t) => {
  const more = { "package.json": { name: "app", plugins: ["x"] } };
  const { card, drop, alert, press } = await visitWith(t, { settings, records, lineages, more });
  await drop("package.json");
  await shows(alert, "package.json: not an organization file, records or lineages.");
  await press("Go back to what was open");
  await shows(card("lab"), "1,234 of 2,000");
});

test("records that name nobody count for a budget over everything, and fail an account", async (t) => {
  const all = { per: "day", unit: "tokens", limit: 2000, reset: "05:00", timeZone: "UTC" };
  const { card, drop, alert } = await visitWith(t, {
    settings: { ...organization(), launch: { limits: { budgets: { all } } } },
    records: [used(1234, { account: undefined })],
    more: { "plain.json": plain },
  });
  await shows(card("all"), "1,234 of 2,000");
  await drop("plain.json");
  await shows(alert, "no record with an account");
  await drop("org.json");
  await shows(card("all"), "1,234 of 2,000");
});

test("files and folders that come together all count, and are named", async (t) => {
  const more = {
    "one.jsonl": jsonLines([used(1900)]),
    "two.jsonl": jsonLines([used(100)]),
    "home/projects/p/s.jsonl": transcript("a", 30),
    "work/projects/p/s.jsonl": transcript("b", 4) + transcript("a", 30),
  };
  const { page, card, drop } = await visitWith(t, { settings: plain, records, more });
  await drop("one.jsonl", "two.jsonl");
  await shows(card("lab"), "2,000 of 2,000");
  await shows(page, "one.jsonl, two.jsonl");
  await drop("home", "two.jsonl", "work");
  await shows(card("lab"), "134 of 2,000");
  await shows(page, "home, work, for lab");
});

test("a folder counts what the command does, and keeps it when a transcript grows", async (t) => {
  const { page, pick, card, folder } = await visit(t, {
    "org.json": plain,
    "claude/history.jsonl": transcript("outside", 1000),
    "claude/backups/projects/p/s.jsonl": transcript("backup", 500),
    "claude/projects/p/s.jsonl": transcript("a", 9) + transcript("a", 159),
  });
  await pick("Claude Code", "claude");
  await shows(page, "No quota is set yet");
  appendFileSync(join(folder, "claude/projects/p/s.jsonl"), transcript("b", 1));
  await pick(LABELS.org, "org.json");
  await shows(card("lab"), "159 of 2,000");
});

test("a transcript that grows during the read is named, and the others count", async (t) => {
  const more = {
    "claude/projects/p/still.jsonl": transcript("a", 159),
    "claude/projects/p/live.jsonl": transcript("b", 1),
  };
  const { page, pick, card, folder } = await visitWith(t, { settings: plain, records, more });
  const live = join(folder, "claude/projects/p/live.jsonl");
  await page.exposeFunction("grow", () => appendFileSync(live, transcript("c", 1)));
  await page.evaluate(() => {
    const { arrayBuffer } = Blob.prototype;
    Blob.prototype.arrayBuffer = function () {
      return globalThis.grow().then(() => arrayBuffer.call(this));
    };
  });
  await pick("Claude Code", "claude");
  await shows(card("lab"), "at least 159 of 2,000");
  await shows(page, "claude/projects/p/live.jsonl changed while it was read");
});

test("the error about a missing account goes once a file has one", async (t) => {
  const nameless = { launch: { limits: plain.launch.limits } };
  const more = { "named.json": plain, "claude/projects/p/s.jsonl": transcript("a", 159) };
  const { pick, card, alert } = await visitWith(t, { settings: nameless, records, more });
  await pick("Claude Code", "claude");
  await shows(alert, "need launch.account.name");
  await pick(LABELS.org, "named.json");
  await shows(card("lab"), "159 of 2,000");
  assert.equal(await alert.count(), 0);
});

test("the user's usage never counts against an edited sample", async (t) => {
  const files = { "claude/projects/p/s.jsonl": transcript("a", 159) };
  const { page, pick, press, type } = await visit(t, files);
  await press("Edit research");
  await type("Tokens a day", "5");
  await press("Change quota");
  await shows(page, "Edits not downloaded yet");
  await pick("Claude Code", "claude");
  await shows(page, "No quota is set yet");
  await shows(page, "159 tokens");
});

test("the sample cannot be downloaded in place of a file that failed", async (t) => {
  const { pick, alert, button } = await visit(t, { "org.json": "{" });
  await pick(LABELS.org, "org.json");
  await shows(alert, "org.json:1");
  assert.equal(await button("Download").isDisabled(), true);
});

test("a folder with no transcript says so", async (t) => {
  const { page, drop, folder, alert, pick, press } = await visit(t);
  mkdirSync(join(folder, "empty"));
  await drop("empty");
  await shows(alert, "empty holds no Claude Code usage");
  await press("Go back to what was open");
  await hides(page, "holds no Claude Code usage");
  await page.getByLabel("Claude Code").dispatchEvent("cancel");
  await shows(page, "no folder was chosen, or it is empty");
  writeFileSync(join(folder, "empty/notes.txt"), "");
  await pick("Claude Code", "empty");
  await shows(alert, "empty holds no Claude Code usage");
});

test("a dialog closes when another organization file is dropped", async (t) => {
  const more = { "other.json": organization({ lab: leaf({ limit: 7 }) }) };
  const { press, drop, dialog, card } = await visitWith(t, { settings: plain, records, more });
  await press("Move lab");
  await dialog.waitFor();
  await drop("other.json");
  await shows(card("lab"), "1,234 of 7");
  assert.equal(await dialog.count(), 0);
});
