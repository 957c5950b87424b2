// Puts a new value into JSON text, and changes no byte that it need not. jsonc-parser's `modify`
// reformats the neighbours of an edit, and parses the whole text again for each one.

import { type Node, parseTree } from "jsonc-parser";
import { isObject } from "../input/given.js";
import { comma, type Layout, layoutAfter, layoutOf, spell } from "./json-layout.js";
import { keyOf, type Member, matchElements, matchProperties } from "./json-members.js";

const endOf = (node: Node) => node.offset + node.length;
const valueIn = (member: Node) => (member.type === "property" && member.children?.[1]) || member;

/** `text` must be JSON. Taking out what an earlier call put in gives back the earlier text. */
export function rewriteJson(text: string, value: unknown): string {
  const root = parseTree(text) as Node;
  const edited = rewrite(text, root, JSON.parse(JSON.stringify(value)), layoutOf(text));
  return text.slice(0, root.offset) + edited + text.slice(endOf(root));
}

function rewrite(text: string, node: Node, value: unknown, layout: Layout): string {
  const stored = node.children;
  if (stored && node.type === "array" && Array.isArray(value)) {
    return rewriteMembers(text, node, matchElements(stored, value), layout);
  }
  if (stored && node.type === "object" && isObject(value)) {
    const members = matchProperties(stored, value as Record<string, unknown>);
    return rewriteMembers(text, node, members, layout);
  }
  const isSame = !stored && JSON.stringify(node.value) === JSON.stringify(value);
  return isSame ? text.slice(node.offset, endOf(node)) : spell(value, layout);
}

/** A member comes and goes with the gap before it, and the first has the container's own. */
function rewriteMembers(text: string, node: Node, members: Member[], outer: Layout): string {
  const stored = node.children as Node[];
  const [open, close] = [text[node.offset], text[endOf(node) - 1]];
  const gap = (index: number) => {
    const [before, after] = [stored[index - 1], stored[index]];
    return text.slice(before ? endOf(before) : node.offset + 1, after?.offset ?? endOf(node) - 1);
  };
  if (members.length === 0) {
    return open + (stored.length === 0 ? gap(0) : withoutLastLine(gap(stored.length))) + close;
  }

  const [lead, tail] = stored.length > 0 ? [gap(0), gap(stored.length)] : opened(gap(0), outer);
  const lastGap = stored.length > 1 ? gap(stored.length - 1) : undefined;
  const own = { ...outer, colon: colonOf(text, stored.at(-1)) ?? outer.colon };
  if (node.type === "object" && !lead.includes("\n")) own.padding = lead;
  const inner = layoutAfter(lastGap ?? lead, own);
  const added = likeNeighbour(text, stored.at(-1), inner);

  let result = "";
  for (const [index, member] of members.entries()) {
    const { key, value, source } = member;
    const before = index === 0 ? lead : source ? gap(source) : (lastGap ?? comma(inner));
    result += before;
    if (source === undefined) {
      result += (key === undefined ? "" : JSON.stringify(key) + own.colon) + spell(value, added);
    } else {
      result += rewriteMember(text, stored[source] as Node, member, layoutAfter(before, own));
    }
  }
  return open + result + tail + close;
}

function rewriteMember(text: string, stored: Node, member: Member, layout: Layout): string {
  const { key, value, isKept } = member;
  if (isKept) return text.slice(stored.offset, endOf(stored));
  const node = valueIn(stored);
  const isRenamed = key !== undefined && key !== keyOf(stored);
  const name = isRenamed
    ? JSON.stringify(key) + colonOf(text, stored)
    : text.slice(stored.offset, node.offset);
  return name + rewrite(text, node, value, layout);
}

function colonOf(text: string, member: Node | undefined): string | undefined {
  const [key, value] = member?.type === "property" ? (member.children as Node[]) : [];
  return key && value && text.slice(endOf(key), value.offset);
}

/** Beside an object or array on one line, a new one is on one line too. */
function likeNeighbour(text: string, neighbour: Node | undefined, layout: Layout): Layout {
  const node = neighbour && valueIn(neighbour);
  const first = node?.children?.[0];
  if (!node || !first) return layout;
  const lead = text.slice(node.offset + 1, first.offset);
  if (lead.includes("\n")) return layout;
  const colon = colonOf(text, first) ?? layout.colon;
  return { ...layout, colon, padding: node.type === "object" ? lead : "", isSpread: false };
}

/** The gaps around the first members of an empty container. `withoutLastLine` undoes it. */
function opened(space: string, layout: Layout): [string, string] {
  const { newline, indent, step, isSpread } = layout;
  if (space === "" ? !isSpread : !space.includes("\n")) return [space, space];
  return [newline + indent + step, space + newline + indent];
}

function withoutLastLine(tail: string): string {
  const lastBreak = tail.lastIndexOf("\n");
  return lastBreak < 0 ? tail : tail.slice(0, lastBreak).replace(/\r$/, "");
}
