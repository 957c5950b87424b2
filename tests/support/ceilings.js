import { createCeilings, memoryStore } from "daily-quota/ceilings";

/** 11:00 Pacific, and the midnight after it. */
export const MORNING = "2026-06-10T18:00:00.000Z";
export const MIDNIGHT = "2026-06-11T07:00:00.000Z";

export const policy = (limits, name = "notes") => ({
  name,
  reset: "00:00",
  timeZone: "America/Los_Angeles",
  zoneLabel: "Pacific",
  ceilings: [
    { name: "search", limit: limits?.search ?? 50, counts: "calls", tools: ["search"] },
    { name: "calls", limit: limits?.calls ?? 500, counts: "calls" },
    { name: "writes", limit: limits?.writes ?? 100, counts: "writes" },
    { name: "rows", limit: limits?.rows ?? 1000, counts: "rows" },
  ],
});

/** A policy with a ceiling for each of `calls`, `writes` and `rows` that has a limit. */
export const only = (limits) => ({
  ...policy(),
  ceilings: Object.entries(limits).flatMap(([name, limit]) =>
    limit === undefined ? [] : { name, limit, counts: name },
  ),
});

/** Ceilings with a clock that a test sets, and short ways to call them. */
export function meter({ store = memoryStore(), ...options } = {}) {
  const clock = { now: MORNING };
  const ceilings = createCeilings({ policy: policy(), store, now: () => clock.now, ...options });
  return {
    clock,
    ceilings,
    read: (tool = "read", user = "ada") => ceilings.charge({ user, tool, write: false }),
    write: (rows = 1, user = "ada") => ceilings.charge({ user, tool: "save", write: true, rows }),
    counts: async (user = "ada") => (await ceilings.usage(user)).map(({ used }) => used),
  };
}

/** Makes a call `times` times in turn, and gives the answers. */
export async function repeat(times, call) {
  const answers = [];
  while (answers.length < times) answers.push(await call());
  return answers;
}

export const passed = (answers) => answers.filter(({ allowed }) => allowed).length;
