// `daily-quota settings` from the installed package, in a browser.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { LAB, sharing, tokens } from "../shared-usage/sharing.js";
import { launchChromium } from "../support/browser.js";
import { KEY_A, KEY_B, leaf, NOW, organization, used } from "../support/fixtures.js";
import { temporaryFolder } from "../support/folder.js";
import { hides, newTab, shows } from "../support/page.js";
import { startRedis } from "../support/redis.js";
import { startSettings } from "../support/settings.js";
import { DRIVERS } from "../support/stores.js";
import { jsonLines, response } from "../support/transcripts.js";
import { consumer } from "./consumer.js";

const COMMAND = join(consumer({}).folder, "node_modules/.bin/daily-quota");
const browser = await launchChromium();
after(() => browser.close());

const FILES = {
  "organization.json": organization({ lab: leaf(), ops: leaf() }, { [KEY_A]: leaf({ limit: 50 }) }),
  "usage.jsonl": jsonLines([used(7, { modelKeyId: KEY_B })]),
  "lineages.json": [[KEY_A, KEY_B]],
};
const COMMON = ["--lineages", "lineages.json", "--now", NOW];
const WORDS = ["--records", "usage.jsonl", ...COMMON];

async function visit(t, files = FILES, words = WORDS) {
  const server = await startSettings(t, files, words, COMMAND);
  const tab = await newTab(t, browser, server.url);
  await tab.page.goto(server.url);
  const setLimit = async (id, limit) => {
    await tab.press(`Edit ${id}`);
    await tab.type("Tokens a day", limit);
    await tab.press("Change quota");
    await shows(tab.card(id), `of ${limit} tokens`);
  };
  return { ...server, ...tab, setLimit, path: (name) => join(server.folder, name) };
}

test("a Claude Code user needs no flag and no file, and Save sets the first budget", async (t) => {
  const line = (id, tokens) => jsonLines([response(id, tokens, { timestamp: new Date() })]);
  const { page, press, card, path, run } = await visit(
    t,
    { "projects/p/s.jsonl": line("a", 1e5) },
    [],
  );
  await shows(page, "$1.50");
  appendFileSync(path("projects/p/s.jsonl"), line("b", 1e5));
  await shows(page, "$3.00");
  await page.getByRole("button", { name: /^Limit it to/ }).click();
  await press("Add budget");
  await press("Save");
  await shows(page, "Nothing to save");
  await shows(page, "does not obey these limits yet");
  assert.equal(JSON.parse((await run("report --json")).stdout)[0].id, "day-usd");
  assert.equal((await run("install")).status, 0);
  await hides(page, "does not obey these limits yet");
  await shows(card("day-usd"), "today");
});

test("counts follow the records, and the page follows the organization file", async (t) => {
  const { card, path, run } = await visit(t);
  await shows(card(KEY_A), "7 of 50");
  appendFileSync(path("usage.jsonl"), jsonLines([used(93)]));
  await shows(card("lab"), "Spent");
  await run("set --account lab --limit 500");
  await shows(card("lab"), "100 of 500");
});

for (const driver of ["node:sqlite", "redis"]) {
  test(`counts follow what hosts record through ${driver}, and a preview is exact`, async (t) => {
    const redis = driver === "redis" ? await startRedis() : undefined;
    const file = join(temporaryFolder(), "usage.db");
    const { store, close } = await DRIVERS[driver](redis ? redis.port : file);
    t.after(() => Promise.all([close(), redis?.signal("SIGKILL")]));
    const host = sharing({ store, name: "acme" }, { settings: organization({ lab: leaf() }) });
    await host.record(LAB, tokens(7));
    const source = redis ? `--redis=redis://127.0.0.1:${redis.port}` : `--sqlite=${file}`;
    const tab = await visit(t, FILES, [source, "--name=acme", ...COMMON]);
    const { page, card, press, type, dialog, alert } = tab;
    await shows(card("lab"), "7 of 100");
    await shows(page, /^acme in /);
    await host.record(LAB, tokens(93));
    await shows(card("lab"), "100 of 100");
    await press("Edit lab");
    await type("Tokens a day", "400");
    await shows(dialog, "100 of 400");
    await press("Cancel");

    await (redis ? redis.stop() : rm(file));
    await shows(alert, redis ? "could not be reached" : "usage.db");
    assert.equal(await page.locator("meter").count(), 0);
  });
}

test("a new limit is previewed before the server answers, and as it does", async (t) => {
  const { page, press, type, dialog } = await visit(t);
  await press(`Edit ${KEY_A}`);
  await shows(dialog, "7 of 50");
  const answer = Promise.withResolvers();
  await page.route("**/count", (route) => answer.promise.then(() => route.continue()));
  const figures = () => dialog.locator(".preview :is(h3, .figures, .chart)").allTextContents();
  await type("Tokens a day", "6");
  await shows(dialog, "7 of 6");
  const foreseen = await figures();
  answer.resolve();
  await shows(dialog.locator("blockquote"), /used 7 of/);
  assert.deepEqual(await figures(), foreseen);
});

test("Save changes only its own bytes", async (t) => {
  const { page, press, setLimit, text } = await visit(t);
  const before = text();
  await setLimit(KEY_A, "60");
  assert.equal(text(), before);
  await press("Save");
  await shows(page, "Nothing to save");
  assert.equal(text(), before.replace('"limit": 50', '"limit": 60'));
});

test("a file that has changed is not overwritten, and neither side's edit is lost", async (t) => {
  const { page, press, setLimit, run, text, tokens, alert } = await visit(t);
  await setLimit("lab", "300");
  await run("set --account lab --reset 06:00");
  await run("remove --account ops");
  const theirs = text();
  await press("Save");
  await shows(alert, "Nothing was overwritten");
  await page.locator("main:not([inert])").waitFor();
  assert.equal(text(), theirs);
  await press("Apply my edits to the new file");
  await hides(page, "Nothing was overwritten");
  await press("Save");
  await shows(page, "Nothing to save");
  assert.deepEqual(tokens().daily, { lab: leaf({ limit: 300, reset: "06:00" }) });
});

test("a source or a file that fails takes the counts away, until it is mended", async (t) => {
  const { page, card, alert, path, setLimit } = await visit(t);
  await setLimit("lab", "300");
  renameSync(path("usage.jsonl"), path("away"));
  await shows(alert, "usage.jsonl");
  assert.equal(await page.locator("meter").count(), 0);
  renameSync(path("away"), path("usage.jsonl"));
  await shows(card("lab"), "7 of 300");

  const before = readFileSync(path("organization.json"));
  writeFileSync(path("organization.json"), "{,");
  await shows(alert, "organization.json:1");
  assert.equal(await page.locator("meter").count(), 0);
  writeFileSync(path("organization.json"), before);
  await shows(card("lab"), "7 of 300");
});

test("with a server that hangs or ends, no count shows, and the edits can be kept", async (t) => {
  const { page, card, alert, child, setLimit, download, press, dialog } = await visit(t);
  await setLimit("lab", "300");
  await press("Edit lab");
  await shows(dialog, "7 of 300");
  child.kill("SIGSTOP");
  await shows(page, "The counts are out of date");
  assert.equal(await page.locator("meter").count(), 0);
  child.kill("SIGCONT");
  await press("Cancel");
  await shows(card("lab"), "7 of 300");
  child.kill();
  await shows(alert, "The server cannot be reached");
  assert.equal(await page.locator("meter").count(), 0);
  assert.equal(
    JSON.parse(await download("Download my edits")).launch.limits.tokens.daily.lab.limit,
    300,
  );
});
