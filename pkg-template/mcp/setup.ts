// A set-up that would limit less than it seems to is an error.

import { QuotaError } from "../input/error.js";
import { describe, isPlain, unexpected } from "../input/given.js";
import type { Sdk } from "./sdk.js";
import type { Targets } from "./targets.js";
import type { GuardOptions } from "./types.js";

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

export function checkSetup(sdk: Sdk, targets: Targets, options: Options): void {
  const { ceilings, tools = {}, isMember, scopes, writeScope } = options;
  checkKeys(options, OPTION_TYPES, "options");
  if (!isPlain(tools)) throw unexpected("bad-setup", "options.tools", tools, "a plain object");
  if (scopes && writeScope === undefined) {
    throw unexpected("bad-setup", "options.writeScope", writeScope, "one to find in `scopes`");
  }
  const fault = (name: string, problem: string) =>
    new QuotaError("bad-setup", `tool ${describe(name)}`, problem);

  for (const name of ceilings.tools) {
    if (!sdk.tool(name)) throw fault(name, "is in the policy, and the server has no such tool");
    targets.pin(name);
  }
  for (const [name, rule] of Object.entries(tools)) {
    if (!sdk.tool(name)) throw fault(name, "is in `tools`, and the server has no such tool");
    checkKeys(rule, RULE_TYPES, `tools[${describe(name)}]`);
    if (rule.membersOnly && !isMember) throw fault(name, "is membersOnly, with no `isMember`");
    targets.pin(name);
  }
  for (const { name, rule, isWrite } of sdk.toolNames().map((name) => targets.find(name))) {
    if (isWrite && rule.rows === undefined && ceilings.needsRows(name)) {
      throw fault(name, "is a write under a rows ceiling, expected `rows` or `write: false`");
    }
    if (!isWrite && rule.rows && rule.write === undefined) {
      throw fault(name, "has `rows` and a readOnlyHint, expected `write` to say which is meant");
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
