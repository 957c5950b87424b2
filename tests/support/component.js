// The plug-in's input as the component's `limits` interface takes it, and its answers back.

import { quotasOf } from "daily-quota/host";

export const questionOf = ({ settings, records, ...rest }) =>
  JSON.stringify({ quotas: quotasOf(settings), ...rest });

/** The component is given quotas, so it has no document to find fault with. */
export const isForLimits = ({ error }) => error !== "bad-settings";

const amount = (digits) => (Number(digits) > Number.MAX_SAFE_INTEGER ? digits : Number(digits));

export function packageAnswer(answer, settings) {
  if (!answer) return null;
  if (Array.isArray(answer)) return answer.map((item) => packageAnswer(item, settings));
  const { entry, days, ...rest } = answer;
  if (entry) return { ...packageAnswer(entry, settings), ...rest };
  if (days) return { ...rest, days: days.map((day) => ({ ...day, count: amount(day.count) })) };
  const { leaf } = quotasOf(settings).find((it) => it.scope === rest.scope && it.id === rest.id);
  const amounts = ["limit", "extra", "count", "remaining"].map((it) => [it, amount(rest[it])]);
  const { state, passed = null, advisory = null } = rest;
  const spent = state === "spent";
  return { ...leaf, ...rest, ...Object.fromEntries(amounts), passed, advisory, spent };
}

/** Packing takes an array of objects, and itself throws on anything else. */
export const canPack = ({ input: { records } }) =>
  Array.isArray(records) && !records.includes(null);
