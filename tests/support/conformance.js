import assert from "node:assert/strict";
import { createRequire } from "node:module";

export const cases = createRequire(import.meta.url)("../cases/conformance.json");

/** A case lists only the fields that it is about. */
function narrow(actual, expected) {
  if (Array.isArray(actual)) return actual.map((item, index) => narrow(item, expected?.[index]));
  if (!actual || !expected) return actual;
  return Object.fromEntries(Object.keys(expected).map((field) => [field, actual[field]]));
}

export function assertConforms({ name, answer, error }, actual) {
  assert.equal(actual.error, error, name);
  assert.deepEqual(narrow(actual.answer, answer), answer, name);
}
