// The organization file and the lineages: small JSON files that people edit by hand.

import * as jsonc from "jsonc-parser";
import { QuotaError } from "../input/error.js";
import { isObject } from "../input/given.js";

/** A JSON file, and the text that it came from. */
export interface JsonFile<T = unknown> {
  readonly name: string;
  /** Parsed, and not otherwise checked. */
  readonly value: T;
  /** The line of a `QuotaError`'s path, or of the nearest level above it that exists. */
  lineOf(path: string): number;
  /** The file's text with `value` in it. What has not changed keeps its spelling and layout. */
  rewrite(value: T): string;
}

const MOST_BYTES = 64 << 20;
const MOST_LEVELS = 128;

/** Reads UTF-8 JSON. Errors name the file and line. */
export function readJsonFile<T = unknown>(name: string, bytes: Uint8Array): JsonFile<T> {
  if (bytes.length > MOST_BYTES) throw new QuotaError("too-large", name, "is past 64 MiB");
  const text = decode(name, bytes);
  check(name, text);
  return {
    name,
    value: JSON.parse(text),
    lineOf: (path) => lineOf(text, path),
    rewrite: (value) => rewrite(text, JSON.parse(text), value, []),
  };
}

function decode(name: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new QuotaError("bad-file", name, "is not UTF-8 text. Save it as UTF-8", { cause });
  }
}

/** `JSON.parse` names no line, and lets the last of two quotas for one account win in silence. */
function check(name: string, text: string): void {
  const open: Set<string>[] = [];
  const begin = (_offset: number, _length: number, line: number) => {
    if (open.push(new Set()) <= MOST_LEVELS) return;
    throw new QuotaError("too-large", `${name}:${line + 1}`, `is past ${MOST_LEVELS} levels deep`);
  };
  const end = () => void open.pop();
  const visitor: jsonc.JSONVisitor = {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectEnd: end,
    onArrayEnd: end,
    onObjectProperty(key, _offset, _length, line, _column, path) {
      const keys = open.at(-1) as Set<string>;
      if (keys.has(key) && ["launch", "plugins"].includes(String(path()[0] ?? key))) {
        const problem = `has a second ${JSON.stringify(key)} in one object, expected one`;
        throw new QuotaError("bad-file", `${name}:${line + 1}`, problem);
      }
      keys.add(key);
    },
    onError(code, _offset, _length, line, column) {
      const cause = jsonc.printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
      const problem = `is not JSON: ${cause.toLowerCase()} at column ${column + 1}`;
      throw new QuotaError("bad-file", `${name}:${line + 1}`, problem);
    },
  };
  jsonc.visit(text, visitor, { disallowComments: true });
}

function lineOf(text: string, path: string): number {
  let node = jsonc.parseTree(text) as jsonc.Node;
  const steps = path
    .replace(/^(settings|lineages)\b/, "")
    .matchAll(/\[(\d+)]|\["(.*?)"]|([\w-]+)/g);
  for (const [, index, quoted, plain] of steps) {
    const child = jsonc.findNodeAtLocation(node, [quoted ?? plain ?? Number(index)]);
    if (!child) break;
    node = child;
  }
  return text.slice(0, node.offset).split("\n").length;
}

function rewrite(text: string, before: unknown, after: unknown, path: string[]): string {
  if (JSON.stringify(before) === JSON.stringify(after)) return text;
  if (isObject(before) && isObject(after)) {
    const [old, next] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    return [...new Set([...old.keys(), ...next.keys()])].reduce(
      (edited, key) => rewrite(edited, old.get(key), next.get(key), [...path, key]),
      text,
    );
  }
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  return jsonc.applyEdits(text, jsonc.modify(text, path, after, { formattingOptions }));
}
