// The caller's own prices. Nothing here loads the price list.

import { type ErrorCode, QuotaError } from "../input/error.js";
import { describe, isPlain, reading, unexpected } from "../input/given.js";
import type { Amounts, Band, Rates } from "./cost.js";
import { bareName, undated } from "./model-name.js";

/** One model's prices, in dollars for a million tokens. */
export interface Price extends Amounts {
  /** Cache writes that are kept for an hour. As `cacheWrite` by default. */
  cacheWrite1h?: number | undefined;
  /** Dollars for a thousand searches. 10 by default. */
  webSearches?: number | undefined;
}

/** Prices by model. */
export type Prices = Readonly<Record<string, Price>>;

/** The rates that the caller gave for a model, if any. */
export type Overrides = (model: string) => Rates | undefined;

const REQUIRED = ["input", "output", "cacheWrite", "cacheRead"] as const;
const OPTIONAL = ["cacheWrite1h", "webSearches"] as const;
const FIELDS: readonly string[] = [...REQUIRED, ...OPTIONAL];
/** A dollar a token. It keeps every cost finite. */
const DEAREST = 1_000_000;

/** Checks every model's prices, so that a mistake shows before its model is first used. */
export function checkPrices(prices: unknown, code: ErrorCode, path: string): Overrides {
  if (prices === undefined) return () => undefined;
  const byId = new Map<string, Rates>();
  reading(code, path, () => {
    if (!isPlain(prices)) throw unexpected(code, path, prices, "an object of prices by model");
    for (const [id, price] of Object.entries(prices)) {
      const band = checkPrice(price, code, () => `${path}[${describe(id)}]`);
      byId.set(id.trim().toLowerCase(), { pricedAs: id, estimated: false, bands: [band] });
    }
  });
  // A price under one platform's id, or one snapshot's, is for that id alone.
  return (model) => {
    const exact = byId.get(model.trim().toLowerCase());
    if (exact) return exact;
    const name = bareName(model);
    return byId.get(name) ?? byId.get(undated(name));
  };
}

function checkPrice(price: unknown, code: ErrorCode, place: () => string): Band {
  if (!isPlain(price)) throw unexpected(code, place(), price, `{ ${REQUIRED.join(", ")} }`);
  const stray = Object.keys(price).find((field) => !FIELDS.includes(field));
  if (stray !== undefined) {
    const problem = `has the field ${describe(stray)}, expected only ${FIELDS.join(", ")}`;
    throw new QuotaError(code, place(), problem);
  }
  const dollars = (field: keyof Price) => {
    const value = price[field];
    if (typeof value === "number" && value >= 0 && value <= DEAREST) return value;
    const unit = field === "webSearches" ? "a thousand searches" : "a million tokens";
    throw unexpected(
      code,
      `${place()}.${field}`,
      value,
      `dollars for ${unit}, from 0 to ${DEAREST}`,
    );
  };
  const band: Band = {
    input: dollars("input"),
    output: dollars("output"),
    cacheWrite: dollars("cacheWrite"),
    cacheRead: dollars("cacheRead"),
  };
  for (const field of OPTIONAL) if (price[field] !== undefined) band[field] = dollars(field);
  return band;
}
