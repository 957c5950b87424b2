// The server of `daily-quota settings`, asked without a browser.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { test } from "node:test";
import { history, report } from "daily-quota";
import { readTranscripts } from "daily-quota/files";
import { budget, leaf, NOW, organization, used, withBudgets } from "../support/fixtures.js";
import { startSettings } from "../support/settings.js";
import { jsonLines, response } from "../support/transcripts.js";

const settings = organization({ lab: leaf() });
const files = { "organization.json": settings, "usage.jsonl": jsonLines([used(7)]) };
const RECORDS = ["--records", "usage.jsonl"];

/** `path` goes as it is written, and a `body` makes it a POST from the page's own origin. */
async function ask(url, path, { body, headers } = {}) {
  const { origin, pathname } = new URL(url);
  const all = Object.entries({ ...(body && { origin }), ...headers }).filter(([, it]) => it);
  const sent = request(origin, {
    path: path.startsWith("/") ? path : pathname + path,
    method: body ? "POST" : "GET",
    headers: Object.fromEntries(all),
  });
  const [reply] = await once(sent.end(body && JSON.stringify(body)), "response");
  return { status: reply.statusCode, headers: reply.headers, text: await textOf(reply) };
}

const call = async (url, name, body) => JSON.parse((await ask(url, name, { body })).text);
const question = (settings, more) => ({
  settings,
  until: Date.parse(NOW),
  timeZone: "UTC",
  ...more,
});

test("only its own page, with the secret, can read or write", async (t) => {
  const { url, text } = await startSettings(t, files, RECORDS);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/$/);
  const before = text();
  const { revision } = (await call(url, "files", { revisions: [] })).organization;
  const body = { revision, text: "{}" };
  const rebound = `other.example:${new URL(url).port}`;
  for (const [path, options] of [
    ["/", {}],
    [`/${"a".repeat(32)}/`, {}],
    ["/save", { body }],
    ["", { headers: { host: rebound } }],
    ["save", { body, headers: { host: rebound, origin: `http://${rebound}` } }],
    ...["http://other.example", "http://127.0.0.1:1", "null", undefined].map((origin) => [
      "save",
      { body, headers: { origin } },
    ]),
  ]) {
    assert.equal((await ask(url, path, options)).status, 403, JSON.stringify([path, options]));
  }
  assert.equal(text(), before);

  const { status, headers } = await ask(url, "");
  assert.equal(status, 200);
  assert.match(headers["content-security-policy"], /default-src 'none'.*frame-ancestors 'none'/);
  for (const path of ["../../package.json", "%2e%2e/bin/daily-quota.js", "usage.jsonl", "files"]) {
    assert.equal((await ask(url, path)).status, 404, path);
  }
  assert.equal((await ask(url, "constructor", { body })).status, 404);
});

test("a save needs the revision that was shown, and keeps the file's encoding", async (t) => {
  const utf16 = (value) => Buffer.from(`\ufeff${JSON.stringify(value)}\r\n`, "utf16le");
  const { url, folder } = await startSettings(
    t,
    { ...files, "organization.json": utf16(settings) },
    RECORDS,
  );
  const stored = () => readFileSync(join(folder, "organization.json"));
  const { revision, text } = (await call(url, "files", { revisions: [] })).organization;
  const edited = text.replace('"limit":100', '"limit":5');
  for (const [body, code] of [
    [{ text: edited }, "stale-revision"],
    [{ text: edited, revision: "none" }, "stale-revision"],
    [{ text: "[]", revision }, "bad-settings"],
    [{ text: "{", revision }, "bad-file"],
  ]) {
    assert.equal((await call(url, "save", body)).code, code);
  }
  assert.deepEqual(stored(), utf16(settings));
  assert.equal((await call(url, "save", { revision, text: edited })).text, edited);
  assert.deepEqual(stored(), utf16(organization({ lab: leaf({ limit: 5 }) })));
});

test("any preview on Claude Code's usage is exact, and holds none of its text", async (t) => {
  const lines = Array.from({ length: 400 }, (_, at) => {
    const timestamp = new Date(Date.parse(NOW) - at * 8_111_111).toISOString();
    const line = response(`private-${at}`, 1000 + at, { timestamp, cwd: "/private" });
    return { ...line, message: { ...line.message, content: [{ type: "text", text: "private" }] } };
  });
  const transcript = jsonLines(lines);
  const { url } = await startSettings(t, { ...files, "projects/p/s.jsonl": transcript });
  const file = { name: "s", lastModified: 0, chunks: [Buffer.from(transcript)] };
  const records = await readTranscripts([file], { account: "lab" });
  await call(url, "count", question(settings));
  for (const fields of [
    {},
    { reset: "10:37" },
    { per: "hour", reset: "00:29", unit: "tokens" },
    { per: "month", on: 11, timeZone: "Asia/Kathmandu" },
    { since: "2026-06-09T07:07:07.007Z" },
  ]) {
    const edited = withBudgets({ b: budget(fields) }, { lab: leaf() });
    const answer = await call(
      url,
      "count",
      question(edited, { only: { scope: "budget", id: "b" } }),
    );
    const expected = report({ settings: edited, records, now: NOW, detailed: true }).at(-1);
    assert.deepEqual(answer.survey.standings[0].entry, expected);
    const past = history({ settings: edited, records, now: NOW, days: 30, detailed: true });
    assert.deepEqual(answer.survey.standings[0].days, past.at(-1).days);
    assert.doesNotMatch(JSON.stringify(answer), /private/);
  }
});

test("a damaged or missing file is a failure, and never no usage", async (t) => {
  const { url, folder } = await startSettings(t, files, [...RECORDS]);
  const count = (more) => call(url, "count", question(settings, more));
  assert.equal((await count()).survey.standings[0].entry.count, 7);
  writeFileSync(join(folder, "usage.jsonl"), "{\n");
  assert.match((await count()).message, /usage\.jsonl:\d/);
  assert.match((await count({ only: { scope: "account", id: "lab" } })).message, /usage\.jsonl:\d/);

  const absent = await startSettings(t, files, ["--claude-code", "nowhere"]);
  assert.match((await call(absent.url, "count", question(settings))).message, /nowhere/);
});

test("a port that is taken or is none, and a source that cannot be followed, exit 2", async (t) => {
  const { url, run } = await startSettings(t, files, RECORDS);
  for (const [words, cause] of [
    [`--port ${new URL(url).port}`, /Choose another --port/],
    ["--port 70000", /from 0 to 65535/],
    ["--records -", /cannot be followed/],
  ]) {
    const { status, stdout, stderr } = await run(`settings ${words}`);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, cause);
  }
});
