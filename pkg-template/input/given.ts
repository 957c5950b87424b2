// The caller's values are read here, in JavaScript, and cross into wasm as plain copies.

import { type ErrorCode, QuotaError } from "./error.js";

/** One unchecked value, as `src/js/given.rs` reads it. An empty object is a missing value. */
export type Given =
  null | number | string | Given[] | { date?: number; fields?: [string, Given][]; other?: string };

export type Fields = Record<string, unknown>;

/** The longest name, as in `src/input/limits.rs`. */
export const NAME_LENGTH = 1024;
/** Longer than any valid text, so what is cut off is still refused, and takes no wasm memory. */
const LONGEST_TEXT = 2 * NAME_LENGTH;

export function given(value: unknown): Given {
  if (typeof value === "string") return exact(value);
  if (typeof value === "number" || value === null) return value;
  if (value === undefined) return {};
  const date = timeOfDate(value);
  return date === undefined ? { other: describe(value) } : { date };
}

/** How far into a leaf the core looks: its fields, and theirs. */
export const TREE_DEPTH = 2;
/** More items than any list in a leaf can have. */
const LONGEST_LIST = 100;

/** Like `given`, with what a plain object or a short array holds. */
export function givenTree(value: unknown, depth = TREE_DEPTH): Given {
  if (depth > 0 && Array.isArray(value) && value.length <= LONGEST_LIST) {
    return Array.from(value, (item) => givenTree(item, depth - 1));
  }
  if (depth === 0 || !isPlain(value)) return given(value);
  return {
    fields: Object.entries(value).map(([name, it]) => [exact(name), givenTree(it, depth - 1)]),
  };
}

/** UTF-8 turns every lone surrogate into U+FFFD. Escaping them keeps different names different. */
export function exact(text: string): string {
  const start = text.slice(0, LONGEST_TEXT);
  return start.isWellFormed() && !start.includes("\uffff") ? start : escapeSurrogates(start);
}

/** Undoes `exact`. */
export const original = (text: string): string =>
  text.replace(/\uffff(.{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

function escapeSurrogates(text: string): string {
  const isPlain = (char: string) => char.isWellFormed() && char !== "\uffff";
  return Array.from(text, (char) =>
    isPlain(char) ? char : `\uffff${char.charCodeAt(0).toString(16)}`,
  ).join("");
}

/** A `Date`'s time, whichever realm it is from. Undefined for anything else. */
export function timeOfDate(value: unknown): number | undefined {
  try {
    return Date.prototype.getTime.call(value);
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object literal from any realm. A `Map` or a promise would read as having no quotas. */
export function isPlain(value: unknown): value is Fields {
  if (!isObject(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || !prototype || !Object.getPrototypeOf(prototype);
}

/** A value in a few words, for an error. */
export function describe(value: unknown): string {
  switch (typeof value) {
    case "undefined":
      return "missing";
    case "string":
      return JSON.stringify(value.slice(0, 60)) + (value.length > 60 ? "..." : "");
    case "bigint":
    case "function":
    case "symbol":
      return `a ${typeof value}`;
    case "object":
      if (value === null) return "null";
      if (Array.isArray(value)) return "an array";
      return isPlain(value) ? "an object" : `an instance of ${value.constructor?.name}`;
    default:
      return String(value);
  }
}

export function unexpected(
  code: ErrorCode,
  path: string,
  found: unknown,
  expected: string,
): QuotaError {
  return new QuotaError(code, path, `is ${describe(found)}, expected ${expected}`);
}

/** What was thrown, in words. Even reading its message may throw. */
export function reason(thrown: unknown): string {
  try {
    return String((thrown as Error | undefined)?.message ?? thrown);
  } catch {
    return "no reason given";
  }
}

export function unreadable(code: ErrorCode, path: string, cause: unknown): QuotaError {
  return new QuotaError(code, path, `could not be read: ${reason(cause)}`, { cause });
}

/** Runs `read`, and gives whatever the caller's getters and proxies throw a code and a place. */
export function reading<T>(code: ErrorCode, path: string, read: () => T): T {
  try {
    return read();
  } catch (thrown) {
    throw thrown instanceof QuotaError ? thrown : unreadable(code, path, thrown);
  }
}
