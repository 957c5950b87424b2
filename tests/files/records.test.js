import assert from "node:assert/strict";
import { test } from "node:test";
import { report } from "daily-quota";
import { readRecords } from "daily-quota/files";
import { assertConforms, cases } from "../support/conformance.js";
import { budget, leaf, organization, question, unknown, used } from "../support/fixtures.js";
import { inPieces, jsonLines } from "../support/transcripts.js";
import { workload } from "../support/workload.js";

const read = (content, size = 1 << 20) =>
  readRecords({ name: "r", chunks: inPieces(content, size) });

test("a file gives the answers of its array, however it is saved and split", async () => {
  const input = { ...workload({ records: 300, unknownShare: 0.2 }), subject: undefined };
  const lines = jsonLines(
    input.records.map((record) => ({ ...record, note: ["}é", -1.5e-7, {}] })),
  );
  for (const text of [
    lines,
    lines.trim(),
    `\ufeff\r\n${lines.replaceAll("\n", "\r\n\r\n")}`,
    JSON.stringify(input.records),
    `\ufeff${JSON.stringify(input.records, null, "\t")}\n`,
  ]) {
    for (const size of [1, 7, 4096, 1 << 20]) {
      assert.deepEqual(report({ ...input, records: await read(text, size) }), report(input));
    }
  }
});

test("a file's records are refused exactly where an array's are, but for what is not in doubt", async () => {
  const refused = cases.filter(({ error }) => ["bad-record", "bad-time"].includes(error));
  const isClear = (one) =>
    /\+\d{4}$/.test(one?.at) ||
    Object.values(one ?? {}).some((it) => /^\d{1,11}$/.test(it) && typeof it === "string");
  const aboutRecords = refused.filter(
    ({ input }) => input.records.length > 0 && !input.records.some(isClear),
  );
  assert.ok(aboutRecords.length > 20);
  for (const example of aboutRecords) {
    const { code, message } = await read(JSON.stringify(example.input.records)).catch(
      (error) => error,
    );
    assertConforms(example, { error: code });
    assert.throws(() => report(example.input), { message: message.replace("r:1: ", "") });
  }
});

test("a whole number may be spelt with a point or an exponent, and a list is no owner", async () => {
  const spelt = JSON.stringify(used(1, { output: 2 }))
    .replace(":1,", ":1e3,")
    .replace(":2,", ":5.0,");
  assert.equal(report(question({ records: await read(spelt) }))[0].count, 1005);
  await assert.rejects(read(JSON.stringify(used(1, { account: [] }))), { message: /is an array/ });
});

test("accounts and turns from a file are the same as those appended later", async () => {
  const account = 'é"\n\uffff😀';
  const turns = [unknown(1, { account }), unknown("1", { account, launch: account })];
  const records = await read(jsonLines([used(5, { account }), ...turns]));
  records.append(turns);
  const settings = organization({ [account]: leaf() });
  const [entry] = report(question({ settings, subject: { account }, records }));
  assert.deepEqual([entry.count, entry.unknownTurns], [5, 2]);
});

test("an error names the line and the cause", async () => {
  const good = JSON.stringify(used(1));
  for (const [text, message] of [
    [
      jsonLines([good, "", used("1,200")]),
      /^bad-record: r:3: records\[1\]\.input is "1,200", expected/,
    ],
    [jsonLines([good, used(1, { at: "6/10/26" })]), /^bad-time: r:2: records\[1\]\.at is "6\/10/],
    [jsonLines([good, good.slice(0, 20), good]), /^bad-file: r:2 is not JSON: control character/],
    [jsonLines([good, good.slice(0, -1), good]), /^bad-file: r:2 is not JSON: expected `,` or `}`/],
    [`${good}\n${good.slice(0, -1)}`, /^bad-file: r:2 is not JSON: EOF/],
    [`[\n${good},\n${good}`, /^bad-file: r:3 is not JSON: the array is never closed/],
    [`[\n${good}\n${good}]`, /^bad-file: r:3 is not JSON: expected `,` or `]`/],
    [`[\n${good},\n]`, /^bad-file: r:2 is not JSON: trailing comma/],
    [`[${good},\n5]`, /^bad-record: r:2: records\[1\] is 5, expected an object/],
    ["at,account\n", /^bad-file: r:1 is not JSON/],
    [Buffer.from(good, "utf16le"), /^bad-file: r:1 is UTF-16/],
    [
      jsonLines([used(1, { account: undefined, user: "lab" })]),
      /^bad-records: r has no record with/,
    ],
  ]) {
    for (const size of [1, 1 << 20]) await assert.rejects(read(text, size), { message });
  }
});

test("[] is no usage yet, and an empty file or text in place of bytes is an error", async () => {
  assert.equal((await read("[]")).size, 0);
  assert.equal((await read(jsonLines(["[]", used(1)]))).size, 1);
  for (const text of ["", "\ufeff\n"]) await assert.rejects(read(text), { message: /r is empty/ });
  await assert.rejects(readRecords({ name: "r", chunks: ["[]"] }), { code: "bad-file" });
});

test("a field that is ignored may nest to any depth", async () => {
  const nested = "[".repeat(1e6) + "]".repeat(1e6);
  assert.equal((await read(JSON.stringify(used(1, { note: "?" })).replace('"?"', nested))).size, 1);
});

test("a record past the limit is refused", async () => {
  const chunks = [Buffer.from('{"note":"'), ...Array(129).fill(Buffer.alloc(1 << 20, "}"))];
  await assert.rejects(readRecords({ name: "r", chunks }), { code: "too-large", path: "r:1" });
});

test("numbers in quotes and short offsets read as the plain ones do", async () => {
  const lines = [
    used("5", { at: "2026-06-10T12:00:00+0200", cost: "0.25" }),
    used(7, { at: "2026-06-10 10:00:00.5+00", cost: 0.5 }),
    used(100, { at: "2026-06-10T11:59:59+02", cost: 9 }),
  ];
  const input = question({ records: await read(jsonLines(lines)) });
  input.settings.launch.limits.budgets = { all: budget({ per: "day" }) };
  assert.deepEqual(
    report(input).map(({ count }) => count),
    [12, 0.75],
  );
  for (const amount of ["", " 5", "5.5", "-5", "1e3", "9007199254740992"]) {
    await assert.rejects(read(jsonLines([used(amount)])), { code: "bad-record" }, amount);
  }
});

test("a trailing comma, a comment and CSV are each named, with their line", async () => {
  const good = JSON.stringify(used(1));
  for (const [text, cause] of [
    [`[\n${good},\n]`, /r:2 .*trailing comma/],
    [`${good},\n${good},\n`, /r:1 .*trailing comma/],
    [`${good}\n${good.replace("}", ",}")}`, /r:2 .*trailing comma/],
    [`${good}\n# exported\n`, /r:2 .*comment/],
    [`[${good}, // first\n${good}]`, /r:1 .*comment/],
    [`{\n  /* who */ "account": "lab" }`, /r:2 .*comment/],
    ["at,account,input\n2026-06-10T18:00:00Z,lab,5\n", /r:1 .*CSV/],
    ['\ufeff"at";"account"\r\n', /r:1 .*CSV/],
  ]) {
    await assert.rejects(read(text), { code: "bad-file", message: cause }, text);
  }
});

test("a damaged record is read only if it is JSON, and then as JSON.parse reads it", async () => {
  const line = JSON.stringify(used(1234, { cost: 0.25, note: ['a\\"}\n', { n: -1e3 }, null] }));
  const inserted = [...'{}[]",:\\0-.e ', ""];
  const outcomes = new Set();
  for (let at = 0; at < line.length; at++) {
    for (const character of inserted) {
      const text = `[${line.slice(0, at)}${character}${line.slice(at + 1)}, ${line}]`;
      const count = (records) => report(question({ records }))[0].count;
      const expected = await Promise.try(() => count(JSON.parse(text))).catch(() => "refused");
      for (const size of [3, 4096]) {
        const found = await read(text, size).then(count, () => "refused");
        assert.equal(found, expected, text);
      }
      outcomes.add(expected);
    }
  }
  assert.ok(outcomes.has("refused") && outcomes.has(2468));
});

test("a field that stands twice, or is not valid text, is named as the cause", async () => {
  const start = JSON.stringify(used(1)).slice(0, -1);
  await assert.rejects(read(`\n${start},"input":0}`), /r:2 is not JSON: a field .* stands twice/);
  await assert.rejects(read(`${start},"turn":"\\ud800"}`), /r:1 is not JSON: .* not valid Unicode/);
});
