import type { Ceilings } from "../ceilings/types.js";

type Awaitable<T> = T | PromiseLike<T>;

/** As a method's, its parameter may be declared as the tool's own, narrower type. */
type Counter<Given, Count> = { count(given: Given): Awaitable<Count> }["count"];

/** A call's arguments, as its handler gets them. */
export type ToolArguments = Record<string, unknown>;

/** What a handler returned. */
export interface ToolResult {
  content?: unknown;
  structuredContent?: unknown;
  isError?: boolean | undefined;
  /** `input_required` when the handler asks the client for more. */
  resultType?: string | undefined;
}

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
  rows?: number | Counter<ToolArguments, number>;
  /** How many it really changed. For an error, no answer leaves the charge as it is. */
  changed?: Counter<ToolResult, number | undefined>;
  /** The tool is registered later, or is served by middleware, so its name is not a slip. */
  unregistered?: boolean;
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
  /** Picks the limits among each ceiling's `tiers`. */
  tier?: (context: Context) => Awaitable<string | null | undefined>;
  /** Told of every refusal. It is not waited for, and what it throws goes to `onerror`. */
  onRefusal?: (refusal: Refusal) => unknown;
  /** Every tool is guarded, listed here or not. */
  tools?: Record<string, ToolRule>;
}

export interface Refusal {
  user: string | undefined;
  tool: string;
  code: RefusalCode;
  /** For `quota_exceeded`. */
  ceiling?: string;
}

/** The code at `structuredContent.result.error.code` of a refusal. */
export type RefusalCode =
  "insufficient_scope" | "supporter_required" | "quota_exceeded" | "check_failed";
