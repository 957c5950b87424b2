import type { Ceilings } from "../ceilings/types.js";

type Awaitable<T> = T | PromiseLike<T>;

// biome-ignore lint/suspicious/noExplicitAny: only the tool's own schema knows its shape
type ToolData = any;

/** What the SDK knows of a token. It has scopes, and no user id. */
export interface AuthInfo {
  token: string;
  clientId: string;
  scopes: string[];
  extra?: Record<string, unknown>;
}

/** The SDK's own context for a request. Auth is `authInfo` in 1.x and `http.authInfo` in 2.x. */
export interface CallContext {
  authInfo?: AuthInfo;
  http?: { authInfo?: AuthInfo };
  sessionId?: string;
}

/** An `McpServer` of the official SDK, 1.x or 2.x. */
export interface GuardedServer {
  readonly server: object;
}

export interface ToolRule {
  /** Defaults to true, unless the tool has `readOnlyHint`. */
  write?: boolean;
  membersOnly?: boolean;
  /** How many records a call will change, from its validated arguments. */
  rows?: number | ((args: ToolData) => Awaitable<number>);
  /** How many it really changed, from a result that is not an error. */
  changed?: (result: ToolData) => Awaitable<number>;
}

export interface GuardOptions<Context = CallContext> {
  ceilings: Ceilings;
  /** Whose ceilings a call spends from. A call with no user is `check_failed`. */
  user: (context: Context) => Awaitable<string | undefined>;
  /** The scope that a write needs. */
  writeScope?: string;
  /** Defaults to the token's scopes. */
  scopes?: (context: Context) => Awaitable<readonly string[] | undefined>;
  isMember?: (context: Context) => Awaitable<boolean>;
  /** Every tool is guarded, listed here or not. */
  tools?: Record<string, ToolRule>;
}

/** The code at `structuredContent.result.error.code` of a refusal. */
export type RefusalCode =
  "insufficient_scope" | "supporter_required" | "quota_exceeded" | "check_failed";
