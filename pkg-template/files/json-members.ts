// Which member of a stored object or array each member of its new value takes its text from.

import { getNodeValue, type Node } from "jsonc-parser";

export interface Member {
  /** Absent in an array. */
  key?: string;
  value: unknown;
  /** The index of the stored member that it is, or that it replaces. */
  source: number | undefined;
  /** Whether the stored text stands as it is. */
  isKept?: boolean;
}

export const keyOf = (property: Node): string => property.children?.[0]?.value;

/** Stored keys keep their order. A new key takes the place of one that goes, as in a move. */
export function matchProperties(stored: Node[], value: Record<string, unknown>): Member[] {
  // Of two equal keys, the last is the one that was read.
  const read = new Map(stored.map((property, index) => [keyOf(property), index]));
  const added = Object.keys(value)
    .filter((key) => !read.has(key))
    .values();
  const inPlace = stored.flatMap((property, source) => {
    const own = keyOf(property);
    const isRead = read.get(own) === source;
    if (Object.hasOwn(value, own)) return { key: own, value: value[own], source, isKept: !isRead };
    const key = isRead ? added.next().value : undefined;
    return key === undefined ? [] : { key, value: value[key], source };
  });
  return [...inPlace, ...added.map((key) => ({ key, value: value[key], source: undefined }))];
}

/** Equal elements are kept wherever they go. The rest replace the likest of those that are left. */
export function matchElements(stored: Node[], values: unknown[]): Member[] {
  const before = stored.map(getNodeValue);
  const kept = matchEqual(before.map(spelling), values.map(spelling));
  const left = new Set(before.keys()).difference(new Set(kept));
  const edited = [...kept.keys()].filter((index) => kept[index] === undefined);

  const sources = [...kept];
  const storedBy = soleOwners([...left], before);
  for (const [trait, index] of soleOwners(edited, values)) {
    const source = storedBy.get(trait);
    if (sources[index] === undefined && source !== undefined && left.delete(source)) {
      sources[index] = source;
    }
  }
  const unlike = left.values();
  return sources.map((source, index) => ({
    value: values[index],
    source: source ?? unlike.next().value,
    isKept: kept[index] !== undefined,
  }));
}

const spelling = (value: unknown) => JSON.stringify(value);

/** For each of `after`, an equal one of `before`: the one in its own place, or else the first. */
function matchEqual(before: string[], after: string[]): (number | undefined)[] {
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (start + end < most && before.at(-1 - end) === after.at(-1 - end)) end++;
  const shift = before.length - after.length;
  const inPlace = after.map((text, index) => {
    if (index >= after.length - end) return index + shift;
    return index < start || (shift === 0 && before[index] === text) ? index : undefined;
  });
  const others = [...new Set(before.keys()).difference(new Set(inPlace))];
  const lastFirst = Map.groupBy(others.reverse(), (index) => before[index]);
  return inPlace.map((source, index) => source ?? lastFirst.get(after[index])?.pop());
}

/** The traits that only one element has. One that a stored and a new element share pairs them. */
function soleOwners(indexes: number[], values: unknown[]): Map<string, number> {
  const owners = new Map<string, Set<number>>();
  for (const index of indexes) {
    for (const trait of traitsOf(values[index])) owners.getOrInsert(trait, new Set()).add(index);
  }
  const sole = owners.entries().filter(([, { size }]) => size === 1);
  return new Map(sole.map(([trait, [index]]) => [trait, index as number]));
}

/** Each scalar inside `value`, with the start of the nearest key. */
function traitsOf(value: unknown, key = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((element) => traitsOf(element, key));
  if (typeof value !== "object" || value === null) return [JSON.stringify([key, value])];
  return Object.entries(value).flatMap(([name, member]) => traitsOf(member, name.slice(0, 64)));
}
