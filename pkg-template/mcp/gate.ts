import type { Context, Sdk, Tool } from "./sdk.js";
import type { GuardOptions, ToolRule } from "./types.js";

/** What a call is to. It is fixed when the call arrives, since tools may change meanwhile. */
export interface Target {
  gate: Gate;
  /** What the policy and the rules call it. */
  name: string;
  rule: ToolRule;
  isWrite: boolean;
}

/** One `guard` of a server. */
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
  target(called: string, tool: Tool | undefined, mayExist: boolean): Target {
    let name = tool && this.#pinned.get(tool);
    if (tool && name === undefined && this.names(called)) this.#pinned.set(tool, called);
    name ??= called;
    const rule = this.#rules.get(name) ?? {};
    const isWrite = mayExist && (rule.write ?? tool?.annotations?.readOnlyHint !== true);
    return { gate: this, name, rule, isWrite };
  }
}
