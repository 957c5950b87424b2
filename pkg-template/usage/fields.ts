// Reads a response's fields. What is there and makes no sense throws, so that it never counts as 0.

import { QuotaError } from "../input/error.js";
import { type Fields, isObject, NAME_LENGTH, unexpected } from "../input/given.js";
import type { Billed } from "./cost.js";

/** One call of a model. A response may tell of several. */
export interface Request {
  billed: Billed;
  model: string | undefined;
  provider: string;
  serviceTier: string | undefined;
}

const NOTHING: Fields = {};

export function objectAt(value: unknown, path: string, expected = "an object"): Fields {
  if (!isObject(value)) throw unexpected("bad-record", path, value, expected);
  if (typeof value.then === "function") {
    throw new QuotaError("bad-record", path, "is a promise, expected its result: await it");
  }
  return value;
}

export function details(parent: Fields, field: string, path: string): Fields {
  const value = parent[field];
  return value == null ? NOTHING : objectAt(value, `${path}.${field}`);
}

export function list(parent: Fields, field: string, path: string): Fields[] {
  const value = parent[field] ?? [];
  if (!Array.isArray(value)) throw unexpected("bad-record", `${path}.${field}`, value, "an array");
  return Array.from(value, (item, index) => objectAt(item, `${path}.${field}[${index}]`));
}

export function count(parent: Fields, field: string, path: string): number {
  const value = parent[field];
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= 0) return value;
  throw unexpected("bad-record", `${path}.${field}`, value, "a whole number from 0 to 2^53 − 1");
}

export function countOrZero(parent: Fields, field: string, path: string): number {
  return parent[field] == null ? 0 : count(parent, field, path);
}

export function name(parent: Fields, field: string, path: string): string | undefined {
  const value = parent[field] ?? "";
  if (typeof value === "string" && value.length <= NAME_LENGTH) return value || undefined;
  const expected = `a name of at most ${NAME_LENGTH} characters`;
  throw unexpected("bad-record", `${path}.${field}`, value, expected);
}

/** The input that is left of a prompt's count, which includes the cached tokens. */
export function uncached(usage: Fields, field: string, cached: number, path: string): number {
  const prompt = count(usage, field, path);
  if (cached <= prompt) return prompt - cached;
  const expected = `at least the ${cached} cached tokens that it includes`;
  throw unexpected("bad-record", `${path}.${field}`, prompt, expected);
}

export function unfinished(path: string, instead: string): QuotaError {
  return new QuotaError("bad-record", path, `is only a part of a response, expected ${instead}`);
}
