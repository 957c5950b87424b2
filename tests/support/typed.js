// The plug-in's input as the component's typed records, in the form that jco takes, and back.

const quotas = (leaves = {}) =>
  Object.entries(leaves).map(([id, leaf]) => ({ id, ...leaf, limit: BigInt(leaf.limit) }));

function usageOf({ known, turn, launch, input, output, cacheWrite, cacheRead }) {
  if (known === false) {
    const id =
      typeof turn === "string" ? { tag: "text", val: turn } : { tag: "number", val: BigInt(turn) };
    return { tag: "unknown", val: { turn: id, launch: launch ?? null } };
  }
  const amounts = Object.entries({ input, output, cacheWrite, cacheRead });
  return { tag: "known", val: Object.fromEntries(amounts.map(([name, n]) => [name, BigInt(n)])) };
}

const owner = ({ account = null, modelKeyId = null }) => ({ account, modelKeyId });

/** The two arguments of each of the component's functions. */
export function typedArguments({ settings, subject, records, lineages = null, now, until = null }) {
  const { daily, keys } = settings.launch?.limits?.tokens ?? {};
  const typed = records.map((record) => ({
    at: record.at,
    ...owner(record),
    usage: usageOf(record),
  }));
  const question = {
    daily: quotas(daily),
    keys: quotas(keys),
    records: typed,
    lineages,
    now,
    until,
  };
  return [question, subject ? owner(subject) : null];
}

export function plainAnswer(answer) {
  if (Array.isArray(answer)) return answer.map(plainAnswer);
  if (!answer) return null;
  if (answer.entry)
    return { ...plainAnswer(answer.entry), code: answer.code, message: answer.message };
  const { quota, count, remaining, advisory = null, ...rest } = answer;
  const numbers = { limit: Number(quota.limit), remaining: Number(remaining) };
  const exactCount = Number.isSafeInteger(Number(count)) ? Number(count) : count;
  return { ...rest, ...quota, ...numbers, count: exactCount, advisory };
}
