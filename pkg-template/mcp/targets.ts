import type { Sdk, Tool } from "./sdk.js";
import type { ToolRule } from "./types.js";

/** What a call is to. It is settled before the first await, since tools may change meanwhile. */
export interface Target {
  tool: Tool | undefined;
  /** What the policy and the rules call it. */
  name: string;
  rule: ToolRule;
  isWrite: boolean;
}

export class Targets {
  readonly #sdk: Sdk;
  readonly #rules: Map<string, ToolRule>;
  readonly #pinned = new WeakMap<Tool, string>();

  constructor(sdk: Sdk, rules: Record<string, ToolRule> | undefined) {
    this.#sdk = sdk;
    this.#rules = new Map(Object.entries(rules ?? {}));
  }

  /** Has the tool of this name keep its rules and ceilings, even if it is renamed. */
  pin(name: string): void {
    const tool = this.#sdk.tool(name);
    if (tool) this.#pinned.set(tool, name);
  }

  find(called: string): Target {
    const tool = this.#sdk.tool(called);
    const name = (tool && this.#pinned.get(tool)) ?? called;
    const rule = this.#rules.get(name) ?? {};
    // A name that no tool has is only a call, which is turned down.
    const exists = tool !== undefined || !this.#sdk.hasRegistry();
    const isWrite = exists && (rule.write ?? tool?.annotations?.readOnlyHint !== true);
    return { tool, name, rule, isWrite };
  }
}
