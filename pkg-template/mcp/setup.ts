// A set-up that would limit less than it seems to is an error.

import { QuotaError } from "../core/error.js";
import { describe, unexpected } from "../core/given.js";
import type { Sdk } from "./sdk.js";
import type { GuardOptions, ToolRule } from "./types.js";

type Options = GuardOptions<never>;

/** The types that each key may have. */
const OPTION_TYPES = {
  ceilings: ["object"],
  user: ["function"],
  writeScope: ["string", "undefined"],
  scopes: ["function", "undefined"],
  isMember: ["function", "undefined"],
  tools: ["object", "undefined"],
};
const RULE_TYPES = {
  write: ["boolean", "undefined"],
  membersOnly: ["boolean", "undefined"],
  rows: ["number", "function", "undefined"],
  changed: ["function", "undefined"],
};

export function ruleOf({ tools = {} }: Options, name: string): ToolRule {
  return (Object.hasOwn(tools, name) && tools[name]) || {};
}

export function isWrite(sdk: Sdk, options: Options, name: string): boolean {
  const tool = sdk.tool(name);
  // A name that no tool has is only a call, which the server turns down.
  if (!tool && sdk.hasRegistry()) return false;
  return ruleOf(options, name).write ?? tool?.annotations?.readOnlyHint !== true;
}

export function checkSetup(sdk: Sdk, options: Options): void {
  const { ceilings, tools = {}, isMember } = options;
  checkKeys(options, OPTION_TYPES, "options");
  const fault = (name: string, problem: string) =>
    new QuotaError("bad-setup", `tool ${describe(name)}`, problem);

  for (const name of ceilings.tools) {
    if (!sdk.tool(name)) throw fault(name, "is in the policy, and the server has no such tool");
  }
  for (const [name, rule] of Object.entries(tools)) {
    if (!sdk.tool(name)) throw fault(name, "is in `tools`, and the server has no such tool");
    checkKeys(rule, RULE_TYPES, `tools[${describe(name)}]`);
    if (rule.membersOnly && !isMember) throw fault(name, "is membersOnly, with no `isMember`");
  }
  for (const name of sdk.toolNames()) {
    const lacksRows = ceilings.needsRows(name) && ruleOf(options, name).rows === undefined;
    if (lacksRows && isWrite(sdk, options, name)) {
      throw fault(name, "is a write under a rows ceiling, expected `rows` or `write: false`");
    }
  }
}

function checkKeys(fields: object, types: Record<string, string[]>, path: string): void {
  const values = new Map(Object.entries(fields ?? {}));
  for (const key of values.keys()) {
    if (Object.hasOwn(types, key)) continue;
    throw unexpected("bad-setup", `a key of ${path}`, key, Object.keys(types).join(", "));
  }
  for (const [key, allowed] of Object.entries(types)) {
    if (allowed.includes(typeof values.get(key))) continue;
    throw unexpected("bad-setup", `${path}.${key}`, values.get(key), allowed.join(" or "));
  }
}
