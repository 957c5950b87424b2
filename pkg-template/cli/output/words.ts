// How the commands speak of a quota.

import type { Entry, Per, Unit } from "../../types.js";
import { amount, exactAmount } from "./terminal.js";

export const THIS_WINDOW: Record<Per, string> = {
  hour: "this hour",
  day: "today",
  week: "this week",
  month: "this month",
};

const withUnit = (text: string, unit: Unit) =>
  unit === "usd" ? text : `${text} ${text === "1" ? "token" : "tokens"}`;

/** Such as "1,000 tokens" or "$20.00". */
export const quantity = (count: number | string, unit: Unit): string =>
  withUnit(amount(count, unit), unit);

/** The same for a limit or a top-up. */
export const exactQuantity = (count: number, unit: Unit): string =>
  withUnit(exactAmount(count, unit), unit);

/** Such as "$20.00 a week". */
export const allowance = ({ limit, unit, per }: Pick<Entry, "limit" | "unit" | "per">): string =>
  `${exactQuantity(limit, unit)} ${per === "hour" ? "an" : "a"} ${per}`;

/** Whose usage a budget counts. */
export function ownerOf({ account, key }: Entry): string {
  if (account !== undefined) return `account ${account}`;
  return key === undefined ? "all usage" : `key ${key}`;
}
