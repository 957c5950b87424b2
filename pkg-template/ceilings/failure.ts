import type { CheckFailed } from "./types.js";

/** This sentence alone is not written in Rust, since it must serve when the module has failed. */
export function checkFailed(cause: unknown, detail = "Try again in a moment."): CheckFailed {
  const message = `Today's limits could not be checked, so this call was not run. ${detail}`;
  return { allowed: false, code: "check_failed", message, cause };
}
