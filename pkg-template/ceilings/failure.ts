import { QuotaError } from "../input/error.js";
import type { CheckFailed } from "./types.js";

/** These sentences alone are not written in Rust, since they must serve when the module has failed. */
export function checkFailed(cause: unknown): CheckFailed {
  const message = `Today's limits could not be checked, so this call was not run. ${adviceOn(cause)}`;
  return { allowed: false, code: "check_failed", message, cause };
}

function adviceOn(cause: unknown): string {
  if (cause instanceof QuotaError) {
    if (cause.code === "bad-call") return `Its ${cause.path} ${cause.problem}.`;
    if (cause.code === "bad-setup")
      return "Waiting will not help: the server's set-up is at fault.";
  }
  return "Try again in a moment.";
}
