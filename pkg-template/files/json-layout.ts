// How a JSON file is spaced, so that what is added to it looks like what is there.

/** The spacing at one place in a file. */
export interface Layout {
  newline: string;
  /** What the line starts with. */
  indent: string;
  /** What each level adds to `indent`. */
  step: string;
  colon: string;
  /** Inside the braces of an object on one line. */
  padding: string;
  /** Whether a new object or array gets a line for each member. */
  isSpread: boolean;
}

export function layoutOf(text: string): Layout {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  return { newline, indent: "", step: "  ", colon: ": ", padding: "", isSpread: true };
}

/** The layout of a member that follows `gap`, in a container that has `outer`. */
export function layoutAfter(gap: string, outer: Layout): Layout {
  const lineStart = gap.lastIndexOf("\n") + 1;
  if (lineStart === 0) return { ...outer, isSpread: false };
  const indent = gap.slice(lineStart).split(",")[0] as string;
  const step = indent.slice(outer.indent.length) || outer.step;
  return { ...outer, indent, step, isSpread: true };
}

/** What goes between two members. */
export function comma({ isSpread, newline, indent, colon }: Layout): string {
  if (isSpread) return `,${newline}${indent}`;
  return colon.endsWith(" ") ? ", " : ",";
}

export function spell(value: unknown, layout: Layout): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const { newline, indent, step, colon, padding, isSpread } = layout;
  const inner = { ...layout, indent: indent + step };
  const isArray = Array.isArray(value);
  const members = Object.entries(value).map(
    ([key, member]) => (isArray ? "" : JSON.stringify(key) + colon) + spell(member, inner),
  );
  const [open, close] = isArray ? "[]" : "{}";
  if (members.length === 0) return `${open}${close}`;
  const space = isArray ? "" : padding;
  const [lead, tail] = isSpread ? [newline + inner.indent, newline + indent] : [space, space];
  return open + lead + members.join(comma(inner)) + tail + close;
}
