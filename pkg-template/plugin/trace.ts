// Callers change their settings in place, so they are compared by content on every call. A trace is
// a value's content as one flat list, which makes that comparison allocate nothing.

import { isPlain, TREE_DEPTH, timeOfDate } from "../input/given.js";

const [OBJECT, ARRAY, END, DATE] = [Symbol(), Symbol(), Symbol(), Symbol()];

/** A level is one above a leaf, and all that is deeper than the core looks is left out. */
const DEPTH = TREE_DEPTH + 1;
/** An array that is longer is past every limit, or is in a field that nothing reads. */
const LONGEST = 2 ** 20;

export function traceOf(value: unknown, trace: unknown[] = [], depth = DEPTH): unknown[] {
  if (depth > 0 && isPlain(value)) {
    trace.push(OBJECT);
    for (const name in value) traceOf(value[name], pushed(trace, name), depth - 1);
    trace.push(END);
  } else if (depth > 0 && Array.isArray(value) && value.length <= LONGEST) {
    trace.push(ARRAY, value.length);
    for (const item of value) traceOf(item, trace, depth - 1);
  } else {
    const time = typeof value === "object" ? timeOfDate(value) : undefined;
    trace.push(...(time === undefined ? [value] : [DATE, time]));
  }
  return trace;
}

function pushed(trace: unknown[], item: unknown): unknown[] {
  trace.push(item);
  return trace;
}

/** Where `value` ends in the trace if it starts `at` there, and otherwise -1. */
export function follow(value: unknown, trace: unknown[], at: number): number {
  const mark = trace[at];
  let next = at + 1;
  if (mark === OBJECT) {
    if (!isPlain(value)) return -1;
    for (const name in value) {
      if (trace[next++] !== name) return -1;
      const field = value[name];
      next = field === trace[next] ? next + 1 : follow(field, trace, next);
      if (next < 0) return -1;
    }
    return trace[next] === END ? next + 1 : -1;
  }
  if (mark === ARRAY) {
    if (!Array.isArray(value) || value.length !== trace[next++]) return -1;
    for (let index = 0; index < value.length && next >= 0; index++) {
      const item: unknown = value[index];
      next = item === trace[next] ? next + 1 : follow(item, trace, next);
    }
    return next;
  }
  if (mark === DATE) return timeOfDate(value) === trace[next] ? next + 1 : -1;
  return Object.is(mark, value) ? next : -1;
}
