/** Why a call threw. */
export type ErrorCode =
  | "bad-settings"
  | "bad-leaf"
  | "bad-time"
  | "bad-subject"
  | "bad-records"
  | "bad-record"
  | "bad-lineages"
  | "bad-days"
  | "bad-file"
  | "bad-prices"
  | "bad-policy"
  | "bad-call"
  | "bad-setup"
  | "bad-store"
  | "store-lost"
  | "bad-plugin"
  | "since-refused"
  | "proxy-key-refused"
  | "no-such-quota"
  | "move-refused"
  | "no-cost"
  | "stale-revision"
  | "unknown-account"
  | "timeout"
  | "too-large"
  | "internal-error";

/** Input that cannot be answered. The message is `<code>: <path> <problem>`. */
export class QuotaError extends Error {
  override readonly name = "QuotaError";
  readonly code: ErrorCode;
  /** Where, such as `records[41].at`. */
  readonly path: string;
  /** What is wrong there, such as `is "yesterday", expected …`. */
  readonly problem: string;

  constructor(code: ErrorCode, path: string, problem: string, options?: { cause: unknown }) {
    super(`${code}: ${path} ${problem}`, options);
    this.code = code;
    this.path = path;
    this.problem = problem;
  }
}
