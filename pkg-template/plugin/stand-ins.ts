// Finds a field such as `accountId` where `account` is absent. Rust says which names those are.

import { exact, type Fields, type Given, given } from "../input/given.js";
import type { Core } from "./core.js";

export type OwnerField = "account" | "modelKeyId";

const MOST_NAMES = 1000;

const meanings = new Map<string, string[] | undefined>();
/** The last object's names by position. Most records have the same ones, and need no lookup. */
const harmless: string[] = [];

/** Words for an error, if another field stands in the place of this one. */
export function standIn(core: Core, object: Fields, field: OwnerField): string | undefined {
  let position = 0;
  for (const name in object) {
    if (harmless[position++] === name) continue;
    const meaning = meaningOf(core, name);
    if (!meaning) harmless[Math.min(position - 1, harmless.length, MOST_NAMES)] = name;
    else if (meaning[0] === field && (object[name] ?? null) !== null) return meaning[1];
  }
  return undefined;
}

/** A field that says whose something is, or what stands in its place. */
export function givenOwner(core: Core, object: Fields, field: OwnerField): Given {
  const value = object[field];
  const other = value === undefined ? standIn(core, object, field) : undefined;
  return other === undefined ? given(value) : { other };
}

function meaningOf(core: Core, name: string): string[] | undefined {
  if (meanings.size > MOST_NAMES) meanings.clear();
  if (!meanings.has(name)) meanings.set(name, core.meantBy(exact(name)));
  return meanings.get(name);
}
