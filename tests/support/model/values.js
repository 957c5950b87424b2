const KEY_ID = /^[0-9a-f]{12}$/i;
const RFC_3339 =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/i;

export function fail(code, place) {
  throw Object.assign(new Error(`${code}: ${place}`), { code });
}

export const isWhole = (value) => Number.isSafeInteger(value) && value >= 0;
export const isObject = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const isPlain = (value) =>
  isObject(value) && [null, Object.prototype].includes(Object.getPrototypeOf(value));
export const isKeyId = (value) => typeof value === "string" && KEY_ID.test(value);
export const isAccount = (value) => typeof value === "string" && value !== "";

export function instant(value, place) {
  if (typeof value === "string" && RFC_3339.test(value)) {
    // Date.parse rolls February 30 over into March.
    const day = value.charCodeAt(8) * 10 + value.charCodeAt(9) - 528;
    if (day <= 28 || new Date(value.slice(0, 10)).getUTCDate() === day) return Date.parse(value);
  } else if (value instanceof Date && !Number.isNaN(value.getTime())) {
    return value.getTime();
  }
  return fail("bad-time", place);
}

export const moment = (value, place) => (Number.isInteger(value) ? value : instant(value, place));

export const isDollars = (value) => typeof value === "number" && value >= 0 && value <= 1e9;

/** Billionths of a dollar: a number where that is exact, and else a bigint. */
export const billionths = (dollars) =>
  dollars < 1e6 ? Math.round(dollars * 1e9) : BigInt(dollars.toFixed(9).replace(".", ""));
