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

/** What a host saw of a ledger: its answers after a prune, and once it was cleared and filled again. */
export function assertPruneConforms(example, { keepFrom, size, afterPrune, afterRefill }) {
  const { name, pruned } = example;
  assert.deepEqual([keepFrom, size], [pruned.keepFrom, pruned.size], name);
  assertConforms(pruned.error ? { name, error: pruned.error } : example, afterPrune);
  assertConforms(example, afterRefill);
}
