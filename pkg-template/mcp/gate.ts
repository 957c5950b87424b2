// One `guard` of a server, and what it makes of one call.

import { engine } from "../ceilings/rules.js";
import type { Allowed, CheckFailed, Exceeded } from "../ceilings/types.js";
import { unexpected } from "../input/given.js";
import type { Context, Sdk, Tool } from "./sdk.js";
import type { GuardOptions, ToolRule } from "./types.js";

export type Refused =
  | { allowed: false; code: "insufficient_scope" | "supporter_required"; message: string }
  | Exceeded
  | CheckFailed;

/** What a call is to. It is fixed before the first await, since tools may change meanwhile. */
export interface Target {
  /** What the policy and the rules call it. */
  name: string;
  rule: ToolRule;
  isWrite: boolean;
}

/** One call at one gate. It is filled in as the call goes through. */
export interface Passage extends Target {
  gate: Gate;
  user: string | undefined;
  tier: string | null | undefined;
  rows: number | undefined;
  charge: Allowed | undefined;
}

export class Gate {
  readonly sdk: Sdk;
  readonly options: GuardOptions<Context>;
  readonly #rules: Map<string, ToolRule>;
  readonly #named: Set<string>;
  /** A tool keeps its rules and ceilings, even if it is renamed. */
  readonly #pinned = new WeakMap<Tool, string>();

  constructor(sdk: Sdk, options: GuardOptions<Context>) {
    this.sdk = sdk;
    this.options = options;
    this.#rules = new Map(Object.entries(options.tools ?? {}));
    this.#named = new Set([...this.#rules.keys(), ...(options.ceilings?.tools ?? [])]);
  }

  /** Whether `tools` or the policy has this name. */
  names(name: string): boolean {
    return this.#named.has(name);
  }

  /** A name that nothing can answer to is only a call, which is turned down. */
  open(called: string, tool: Tool | undefined, mayExist: boolean): Passage {
    let name = tool && this.#pinned.get(tool);
    if (tool && name === undefined && this.names(called)) this.#pinned.set(tool, called);
    name ??= called;
    const rule = this.#rules.get(name) ?? {};
    const isWrite = mayExist && (rule.write ?? tool?.annotations?.readOnlyHint !== true);
    const [user, tier, rows, charge] = [undefined, undefined, undefined, undefined];
    return { gate: this, name, rule, isWrite, user, tier, rows, charge };
  }

  needsPermission({ isWrite, rule }: Target): boolean {
    return (isWrite && this.options.writeScope !== undefined) || rule.membersOnly === true;
  }

  /** Why the caller may not use the tool at all, if that is so. */
  async forbids({ isWrite, rule }: Target, context: Context): Promise<Refused | undefined> {
    const { writeScope, isMember } = this.options;
    if (isWrite && writeScope !== undefined && !(await this.#hasScope(writeScope, context))) {
      const message = engine.run((core) => core.insufficientScope(writeScope));
      return { allowed: false, code: "insufficient_scope", message };
    }
    if (rule.membersOnly && (await isMember?.(context)) !== true) {
      const message = engine.run((core) => core.supporterRequired());
      return { allowed: false, code: "supporter_required", message };
    }
    return undefined;
  }

  /** Tells the operator. The refusal does not wait for this, and nothing here changes it. */
  async tell(refused: Refused, { name, user }: Passage, context: Context): Promise<void> {
    const { onRefusal } = this.options;
    const { code } = refused;
    if (code === "check_failed") this.sdk.report(refused.cause);
    if (!onRefusal) return;
    const ceiling = code === "quota_exceeded" && { ceiling: refused.ceiling };
    // Scope and membership are checked before anyone asks who the user is.
    const who = user ?? (await Promise.try(this.options.user, context).catch(() => undefined));
    await onRefusal({ user: who, tool: name, code, ...ceiling });
  }

  async #hasScope(scope: string, context: Context): Promise<boolean> {
    const scopes = this.options.scopes
      ? await this.options.scopes(context)
      : (context.http?.authInfo ?? context.authInfo)?.scopes;
    if (scopes === undefined || Array.isArray(scopes)) return scopes?.includes(scope) === true;
    throw unexpected("bad-setup", "scopes()", scopes, "an array");
  }
}
