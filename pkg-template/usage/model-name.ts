// One model has many ids: each platform wraps its name, and a snapshot adds a date.

/** A model's id without what Bedrock, Vertex, a gateway or Claude Code put around it. */
export function bareName(id: string): string {
  return id
    .trim()
    .toLowerCase()
    .replace(/\[\w+\]$/, "")
    .replace(/^(ft:[^:]+):.*/, "$1")
    .replace(/^.*\//, "")
    .replace(/^(?:[a-z-]+\.)?anthropic\./, "")
    .replace(/^(claude-.+?)-v\d+(?::\w+)*(?=@|$)/, "$1")
    .replace("@", "-");
}

/** A bare name without its snapshot: `-20250929`, `-2025-04-14`, `-0613`, `-001`, `-latest`. */
export function undated(name: string): string {
  return name.replace(
    /-(?:\d{4}-\d\d-\d\d|\d{8}|\d\d-(?:\d\d|\d{4})|\d{4}|0\d\d|latest|default)$/,
    "",
  );
}
