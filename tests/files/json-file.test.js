import assert from "node:assert/strict";
import { test } from "node:test";
import { readJsonFile } from "daily-quota/files";

const read = (content) => readJsonFile("o", Buffer.from(content));

test("a rewrite keeps the spelling and layout of all that has not changed", () => {
  const text =
    '{\r\n\t"id": 12345678901234567890,\r\n\t"2": [1,  2],\r\n\t"a": {\r\n\t\t"b": 1\r\n\t}\r\n}\r\n';
  const file = read(`\ufeff${text}`);
  const rewritten = file.rewrite({ ...file.value, a: { ["__proto__"]: 2 } });
  assert.equal(rewritten, `\ufeff${text.replace('"b": 1', '"__proto__": 2')}`);
});

for (const [encoding, encode] of Object.entries({
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a mark": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
})) {
  test(`${encoding} is read, and written back as it was`, () => {
    const file = read(encode('{ "josé": "😀" }\r\n'));
    assert.deepEqual(file.value, { josé: "😀" });
    const bytes = file.rewriteBytes({ ...file.value, 语: 1 });
    assert.deepEqual(Buffer.from(bytes), encode('{ "josé": "😀", "语": 1 }\r\n'));
  });
}

test("the line of an error's path is found, or that of the nearest level", () => {
  const file = read('{\n"launch": {\n"a.b": {\n"list": [\n0,\n1]}}}');
  const paths = ["settings", 'launch["a.b"].limit', 'launch["a.b"].list[1]'];
  assert.deepEqual(paths.map(file.lineOf), [1, 3, 6]);
});

test("a bad file is refused with its line and cause", () => {
  for (const [content, message] of [
    ['{\n"a": 1\n"b": 2}', /^bad-file: o:3 is not JSON: comma expected/],
    ["{\n// note\n}", /^bad-file: o:2 is not JSON: a comment at column 1/],
    ["[1, /* note */ 2]", /^bad-file: o:1 is not JSON: a comment at column 5/],
    ['{"limit": NaN}', /^bad-file: o:1 is not JSON: invalid symbol NaN at column 11/],
    ["# note, here\n{}", /^bad-file: o:1 is not JSON: a comment/],
    ['{"a": 1,\r\n}', /^bad-file: o:2 is not JSON: a trailing comma before the } at column 1/],
    ["[[1, ], 2]", /^bad-file: o:1 is not JSON: a trailing comma before the ] at column 6/],
    ["account,limit\nlab,5", /^bad-file: o:1 is not JSON: it looks like CSV/],
    ['\ufeff"account";"limit"\r\n"lab";5', /^bad-file: o:1 is not JSON: it looks like CSV/],
    [Buffer.from("{}", "utf16le"), /^bad-file: o is not UTF-8 text, or UTF-16 with a byte order/],
    [Buffer.from("\ufeff{}", "utf16le").subarray(0, 5), /^bad-file: o is not UTF-8/],
    [Buffer.from(Uint32Array.of(0xfeff, 0x31).buffer), /^bad-file: o is not UTF-8/],
    ["", /^bad-file: o:1 is not JSON: value expected/],
    ['{"launch": {"lab": 1,\n"lab": 2}}', /^bad-file: o:2 has a second "lab"/],
    [Buffer.from('"é"', "latin1"), /^bad-file: o is not UTF-8/],
    ["[".repeat(100_000), /^too-large: o:1 is past 128 levels/],
  ]) {
    assert.throws(() => read(content), { message });
  }
});
