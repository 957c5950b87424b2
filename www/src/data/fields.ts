// A leaf's fields as text that can be typed, and back.

import type { Scope } from "daily-quota";
import { type changesOf, parseDollars, parseLimit } from "daily-quota/host";
import type { Draft } from "./draft.js";

export const DEFAULTS = {
  id: "",
  /** `account`, `key`, or `all` for a budget over every record. */
  owner: "all",
  ownerId: "",
  per: "day",
  on: "",
  unit: "usd",
  limit: "",
  warnAt: "",
  reset: "00:00",
  timeZone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
  /** A top-up. */
  amount: "",
};

export type Typed = typeof DEFAULTS;
export type Field = keyof Typed;
export type Change = NonNullable<Parameters<typeof changesOf>[2]>;

/** The fields that a draft lets one type in. */
export function fieldsOf({ action, scope, owner, per }: Draft): Field[] {
  if (action === "move") return ["id"];
  if (action === "grant") return ["amount"];
  if (action === "reset" || action === "remove") return [];
  const name: Field[] = action === "add" ? ["id"] : [];
  if (scope !== "budget") return [...name, "limit", "reset", "timeZone"];
  const start: Field[] = per === "week" || per === "month" ? ["on"] : [];
  const whose: Field[] = owner === "all" ? ["owner"] : ["owner", "ownerId"];
  return [...name, "limit", "unit", "per", ...start, ...whose, "warnAt", "reset", "timeZone"];
}

/** The leaf may be broken in any way. A bare number is taken for its limit. */
export function typedOf(leaf: unknown): Typed {
  const fields: Record<string, unknown> = Object(leaf) === leaf ? Object(leaf) : { limit: leaf };
  const text = (name: Field) => String(fields[name] ?? DEFAULTS[name]);
  const owner = ["account", "key"].find((name) => fields[name] !== undefined) ?? "all";
  const { limit } = fields;
  return {
    ...DEFAULTS,
    owner,
    ownerId: String(fields[owner] ?? ""),
    per: text("per"),
    on: text("on"),
    unit: text("unit"),
    limit: typeof limit === "number" ? EXACT.format(limit) : text("limit"),
    warnAt: text("warnAt").replaceAll(",", ", "),
    reset: text("reset"),
    timeZone: text("timeZone"),
  };
}

const EXACT = new Intl.NumberFormat("en-US", { maximumFractionDigits: 20 });

type Scoped = Typed & { scope: Scope };

/** Whatever cannot be read here stays text, for the writer to refuse. */
export function changeOf(typed: Scoped): Change {
  const { scope, owner, per, unit } = typed;
  const schedule = { reset: typed.reset.trim(), timeZone: typed.timeZone.trim() };
  const limit = parseAmount(typed, typed.limit);
  if (scope !== "budget") return { limit, ...schedule };
  const [ownerId, on] = [typed.ownerId.trim(), typed.on.trim()];
  const percents = typed.warnAt.split(/[\s,%]+/).filter(Boolean);
  return {
    account: owner === "account" ? ownerId : null,
    key: owner === "key" ? ownerId : null,
    per,
    on: on === "" ? null : numberOrText(on),
    unit,
    limit,
    warnAt: percents.length > 0 ? percents.map(numberOrText) : null,
    ...schedule,
  } as Change;
}

export const amountOf = (typed: Scoped): number => parseAmount(typed, typed.amount);

export const isInDollars = ({ scope, unit }: Scoped): boolean =>
  scope === "budget" && unit === "usd";

const parseAmount = (typed: Scoped, text: string) =>
  isInDollars(typed) ? parseDollars(text) : parseLimit(text);

const numberOrText = (text: string) => (/^\d+$/.test(text) ? Number(text) : text);
