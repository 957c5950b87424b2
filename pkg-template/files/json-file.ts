// The organization file and the lineages: small JSON files that people edit by hand.

import * as jsonc from "jsonc-parser";
import { QuotaError } from "../input/error.js";
import { decode, encode, encodingOf } from "./encoding.js";
import { rewriteJson } from "./json-rewrite.js";

/** A JSON file, and the text that it came from. */
export interface JsonFile<T = unknown> {
  readonly name: string;
  /** Parsed, and not otherwise checked. */
  readonly value: T;
  /** The line of a `QuotaError`'s path, or of the nearest level above it that exists. */
  lineOf(path: string): number;
  /** The file's text with `value` in it. All else stays as it is, a byte order mark too. */
  rewrite(value: T): string;
  /** The same text in the file's own encoding, to save. */
  rewriteBytes(value: T): Uint8Array<ArrayBuffer>;
}

const MOST_BYTES = 64 << 20;
const MOST_LEVELS = 128;

/** Reads JSON in UTF-8, or in UTF-16 with a byte order mark. Errors name the file and line. */
export function readJsonFile<T = unknown>(name: string, bytes: Uint8Array): JsonFile<T> {
  if (bytes.length > MOST_BYTES) throw new QuotaError("too-large", name, "is past 64 MiB");
  const encoding = encodingOf(bytes);
  const decoded = decode(name, bytes, encoding);
  const mark = decoded.startsWith("\ufeff") ? "\ufeff" : "";
  const text = decoded.slice(mark.length);
  check(name, text);
  const rewrite = (value: T) => mark + rewriteJson(text, value);
  return {
    name,
    value: JSON.parse(text),
    lineOf: (path) => lineOf(text, path),
    rewrite,
    rewriteBytes: (value) => encode(rewrite(value), encoding),
  };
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
    onError(code, offset, _length, line, column) {
      const problem = `is not JSON: ${causeOf(text, code, offset, column + 1)}`;
      throw new QuotaError("bad-file", `${name}:${line + 1}`, problem);
    },
  };
  jsonc.visit(text, visitor, { disallowComments: true });
}

/** The mistakes that people make most get their own words, and their mend. */
function causeOf(text: string, code: jsonc.ParseErrorCode, offset: number, column: number): string {
  const [before, rest] = [text.slice(0, offset).trimEnd(), text.slice(offset, offset + 1000)];
  if (/^(\/[/*]|#)/.test(rest)) return `a comment at column ${column}. Remove it`;
  if (before.endsWith(",") && /^[\]}]/.test(rest)) {
    return `a trailing comma before the ${rest[0]} at column ${column}. Remove it`;
  }
  if (/^[^{[\n]+[,;\t]/.test(text.trimStart().slice(0, 1000))) {
    return "it looks like CSV. Save it as JSON";
  }
  const cause = jsonc.printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
  const symbol = cause === "Invalid Symbol" ? ` ${/^.[^\s,:\]}]{0,20}/su.exec(rest)?.[0]}` : "";
  return `${cause.toLowerCase()}${symbol} at column ${column}`;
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
