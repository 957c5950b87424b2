// How the commands speak of a quota.

import type { Entry, Per } from "../types.js";
import { amount } from "./terminal.js";

export const THIS_WINDOW: Record<Per, string> = {
  hour: "this hour",
  day: "today",
  week: "this week",
  month: "this month",
};

/** Such as "1,000 tokens" or "$20.00". */
export const quantity = (count: number | string, unit: Entry["unit"]): string =>
  amount(count, unit) + (unit === "tokens" ? " tokens" : "");

/** Such as "$20.00 a week". */
export const allowance = ({ limit, unit, per }: Pick<Entry, "limit" | "unit" | "per">): string =>
  `${quantity(limit, unit)} ${per === "hour" ? "an" : "a"} ${per}`;

/** Whose usage a budget counts. */
export function ownerOf({ account, key }: Entry): string {
  if (account !== undefined) return `account ${account}`;
  return key === undefined ? "all usage" : `key ${key}`;
}
