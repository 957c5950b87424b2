import assert from "node:assert/strict";
import { test } from "node:test";
import { readJsonFile } from "daily-quota/files";
import * as fc from "fast-check";

const read = (text) => readJsonFile("o", Buffer.from(text));

function edited(text, edit) {
  const { value, rewrite } = read(text);
  edit(value);
  return rewrite(value);
}

const quota = { limit: 2, at: [5] };
const add = (value) => Object.assign(value, { b: quota });

for (const [what, before, edit, after] of [
  [
    "a minified file stays minified",
    '{"d":{"a":{"limit":1}},"e":[]}',
    ({ d, e }) => e.push(add(d).b, 1),
    '{"d":{"a":{"limit":1},"b":{"limit":2,"at":[5]}},"e":[{"limit":2,"at":[5]},1]}',
  ],
  [
    "beside an object on one line, a new one is on one line",
    '{\n  "a": { "limit": 1 }\n}\n',
    add,
    '{\n  "a": { "limit": 1 },\n  "b": { "limit": 2, "at": [5] }\n}\n',
  ],
  [
    "a new object has the file's line ends and indent",
    '{\r\n\t"d": {}\r\n}',
    ({ d }) => Object.assign(d, { b: { limit: 2 } }),
    '{\r\n\t"d": {\r\n\t\t"b": {\r\n\t\t\t"limit": 2\r\n\t\t}\r\n\t}\r\n}',
  ],
  [
    "a renamed member keeps its place and its spelling",
    '{"a" : { "id": 12345678901234567890, "n": 1 }, "z": 1e999}',
    (value) => Object.assign(value, { b: { ...value.a, n: 2 }, a: undefined }),
    '{"b" : { "id": 12345678901234567890, "n": 2 }, "z": 1e999}',
  ],
  [
    "elements that stay keep their bytes, wherever others come and go",
    '[\n  0,\n  {"a":  1.0},\n  0,\n\n  [ "\\u0041" ],\n  0\n]',
    (value) => value.splice(0, 5, value[1], value[3]),
    '[\n  {"a":  1.0},\n\n  [ "\\u0041" ]\n]',
  ],
  [
    "an element is edited in place",
    '[ {"hooks": [ 1.0 ], "m": "\\/"}, 2.0 ]',
    ([group]) => group.hooks.push(3),
    '[ {"hooks": [ 1.0, 3 ], "m": "\\/"}, 2.0 ]',
  ],
  [
    "an edited element is told from a new one, and from one that goes",
    '[{"type":"c","run":"a"},{"type": "c", "run": "b", "n": 1.0}]',
    (value) => value.splice(0, 2, { type: "c" }, { type: "c", n: 2 }, { ...value[1], run: "z" }),
    '[{"type":"c"},{"type": "c", "n": 2},{"type": "c", "run": "z", "n": 1.0}]',
  ],
  [
    "of two equal keys the one that is read is edited, and both are removed",
    '{"a": 1, "b": 1, "a": 2, "b": 2}',
    (value) => Object.assign(value, { a: 3, b: undefined }),
    '{"a": 1, "a": 3}',
  ],
]) {
  test(what, () => assert.equal(edited(before, edit), after));
}

const SCALARS = ["0", "1", "1.0", "-0", "12345678901234567890", '"é"', '"\\u00e9"', '",]"', "null"];
const space = fc.constantFrom("", "", " ", "\n", "\n  ", "\r\n\t", " \n\n    ");
const padded = (text) => fc.tuple(space, text, space).map((parts) => parts.join(""));
const container = (open, member, close) =>
  fc
    .tuple(fc.array(member, { maxLength: 4 }), space)
    .map(([members, empty]) => open + (members.join(",") || empty) + close);
const name = padded(fc.constantFrom('"a"', '"\\u0061"', '"b"', '"2"', '"1"', '"__proto__"', '""'));

/** JSON as nobody would write it, and as anybody might. */
const { file } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 4 }, fc.constantFrom(...SCALARS), tie("file")),
  file: fc.oneof(
    container("[", padded(tie("value")), "]"),
    container(
      "{",
      fc.tuple(name, padded(tie("value"))).map((parts) => parts.join(":")),
      "}",
    ),
  ),
}));

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 1000 });
const plain = (value) => JSON.parse(JSON.stringify(value));
const containersIn = (value) =>
  value && typeof value === "object" ? [value, ...Object.values(value).flatMap(containersIn)] : [];
const isInArray = (inner, outer) =>
  Array.isArray(outer) && inner !== outer && containersIn(outer).includes(inner);

test("any value can be written into any file, and its own value changes nothing", async () => {
  await holds(padded(file), file, (text, other) => {
    const { value, rewrite } = read(text);
    assert.equal(rewrite(value), text);
    assert.deepEqual(plain(JSON.parse(rewrite(JSON.parse(other)))), plain(JSON.parse(other)));
  });
});

test("adding only inserts bytes, and taking it out again restores the file", async () => {
  const additions = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.jsonValue({ maxDepth: 2 })), {
    minLength: 1,
    maxLength: 3,
  });
  await holds(padded(file), additions, (text, additions) => {
    const { value, rewrite } = read(text);
    let containers = containersIn(value);
    for (const [index, [which, where, added]] of additions.entries()) {
      const into = containers[which % containers.length];
      // An element with nothing of its own, once edited, cannot be told from a new neighbour.
      const related = (other) => isInArray(into, other) || isInArray(other, into);
      containers = containers.filter((other) => !related(other));
      if (Array.isArray(into)) into.splice(where % (into.length + 1), 0, { added });
      else into[`new ${index}`] = added;
    }
    const grown = rewrite(value);
    assert.deepEqual(plain(JSON.parse(grown)), plain(value));
    let at = 0;
    for (const char of text) {
      at = grown.indexOf(char, at) + 1;
      assert.ok(at > 0, grown);
    }
    assert.equal(read(grown).rewrite(JSON.parse(text)), text);
  });
});

test("fifty thousand members are all rewritten in one call", () => {
  const many = (limit) => Array.from({ length: 50_000 }, (_, id) => [`a${id}`, limit]);
  const [before, after] = [1, 2].map((limit) => [Object.fromEntries(many(limit)), many(limit)]);
  assert.ok(read(JSON.stringify(before)).rewrite(after) === JSON.stringify(after));
});
