import { unexpected } from "../input/given.js";

const ZEROS = { "": 0, k: 3, m: 6, b: 9 };

/** A limit as people type it: `40M`, `1.5b`, `40,000,000`. Throws `bad-leaf` if it is in doubt. */
export function parseLimit(text: string): number {
  const pattern = /^(\d+|[1-9]\d{0,2}(?:,\d{3})+|\d+(?:_\d+)+)(?:(?:\.(\d+))? ?([kmb]))?$/i;
  const [, whole, fraction = "", suffix = ""] = pattern.exec(text.trim()) ?? [];
  const zeros = ZEROS[suffix.toLowerCase() as keyof typeof ZEROS];
  if (whole && fraction.length <= zeros) {
    // Shifting digits is exact, where 4.1 × 1e6 is not.
    return Number(whole.replace(/[,_]/g, "") + fraction.padEnd(zeros, "0"));
  }
  throw unexpected("bad-leaf", "limit", text, "whole tokens, such as 40M, 1.5B or 40,000,000");
}

/** Dollars as people type them: `20`, `$1,500.50`, `.25`. Throws `bad-leaf` if they are in doubt. */
export function parseDollars(text: string): number {
  const pattern = /^\$?((?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d{1,6})?|\.\d{1,6})$/;
  const [, digits] = pattern.exec(text.trim()) ?? [];
  if (digits) return Number(digits.replaceAll(",", ""));
  throw unexpected(
    "bad-leaf",
    "limit",
    text,
    "dollars with at most 6 decimals, such as 20 or 7.50",
  );
}
