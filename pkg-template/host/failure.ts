import { reason } from "../input/given.js";

/** Whatever was thrown, as the refusal that it turns into. */
export function checkFailed(thrown: unknown) {
  const message = `The limit check failed, so nothing may run until it is mended: ${reason(thrown)}`;
  return { code: "check_failed", message, cause: codeOf(thrown) } as const;
}

function codeOf(thrown: unknown): string {
  try {
    const { code } = thrown as { code: unknown };
    return typeof code === "string" ? code : "unknown";
  } catch {
    return "unknown";
  }
}
