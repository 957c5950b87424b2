// A set-up that would limit less than it seems to is an error.

import { QuotaError } from "../input/error.js";
import { describe, isPlain, unexpected } from "../input/given.js";
import type { Gate, Target } from "./gate.js";
import type { ToolRule } from "./types.js";

/** The types that each key may have. */
const OPTION_TYPES = {
  ceilings: ["object"],
  user: ["function"],
  writeScope: ["string", "undefined"],
  scopes: ["function", "undefined"],
  isMember: ["function", "undefined"],
  tier: ["function", "undefined"],
  onRefusal: ["function", "undefined"],
  tools: ["object", "undefined"],
};
const RULE_TYPES = {
  write: ["boolean", "undefined"],
  membersOnly: ["boolean", "undefined"],
  unregistered: ["boolean", "undefined"],
  rows: ["number", "function", "undefined"],
  changed: ["function", "undefined"],
};

const fault = (name: string, problem: string) =>
  new QuotaError("bad-setup", `tool ${describe(name)}`, problem);

export function checkSetup(gate: Gate): void {
  const { sdk, options } = gate;
  const { ceilings, tools = {}, isMember, scopes, writeScope } = options;
  checkKeys(options, OPTION_TYPES, "options");
  if (!isPlain(tools)) throw unexpected("bad-setup", "options.tools", tools, "a plain object");
  if (scopes && writeScope === undefined) {
    throw unexpected("bad-setup", "options.writeScope", writeScope, "one to find in `scopes`");
  }

  const isMissing = (name: string) => !sdk.tool(name) && !sdk.mayHaveOwnHandler();
  const missing =
    "and the server has no such tool. If it comes later, give it `unregistered: true`";
  for (const [name, rule] of Object.entries(tools)) {
    checkKeys(rule, RULE_TYPES, `tools[${describe(name)}]`);
    if (isMissing(name) && !maySpeakOfUnregistered(rule))
      throw fault(name, `is in \`tools\`, ${missing}`);
    if (rule.membersOnly && !isMember) throw fault(name, "is membersOnly, with no `isMember`");
  }
  for (const name of ceilings.tools) {
    if (isMissing(name) && !Object.hasOwn(tools, name))
      throw fault(name, `is in the policy, ${missing}`);
  }
  for (const name of sdk.toolNames()) checkTarget(gate.target(name, sdk.tool(name), true));
}

/** If such a rule's name were misspelt, the real tool would not be limited any less for it. */
function maySpeakOfUnregistered({ unregistered, membersOnly, write, rows }: ToolRule): boolean {
  return unregistered ?? (!membersOnly && (write === undefined ? rows !== undefined : !write));
}

export const lacksRows = ({ gate, name, rule, isWrite }: Target): boolean =>
  isWrite && rule.rows === undefined && gate.options.ceilings.needsRows(name);

/** Also run for each call, since a tool may be registered or changed at any time. */
export function checkTarget(target: Target): void {
  const { gate, name, rule, isWrite } = target;
  if (lacksRows(target)) {
    throw fault(name, "is a write under a rows ceiling, expected `rows` or `write: false`");
  }
  if (isWrite) return;
  if (rule.rows && rule.write === undefined) {
    throw fault(name, "has `rows` and a readOnlyHint, expected `write` to say which is meant");
  }
  if (gate.options.ceilings.writeTools.includes(name)) {
    throw fault(
      name,
      "is a read, so the ceiling on writes or rows that names it would never count",
    );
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
