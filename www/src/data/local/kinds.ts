// What a dropped file is. A broken one must still reach its own slot, to be mended there.

import { readJson } from "./reading.js";

export type Kind = "organization" | "records" | "lineages";

const NAMES: [Kind, RegExp][] = [
  ["lineages", /lineage|(^|[^a-z])keys([^a-z]|$)/i],
  ["organization", /organi[sz]ation|(^|[^a-z])org([^a-z]|$)/i],
  ["records", /record|usage/i],
];

/** Undefined if nothing in the file or its name says which it is. */
export async function kindOf(file: File): Promise<Kind | undefined> {
  if (/\.(jsonl|ndjson)$/i.test(file.name)) return "records";
  const start = (await startOf(file)).replace(/^(\s|\/\/.*|\/\*[\s\S]*?\*\/)+/, "");
  const named = NAMES.find(([, pattern]) => pattern.test(file.name))?.[0];
  if (/^\[\s*]\s*$/.test(start)) return named === "lineages" ? named : "records";
  if (/^\[\s*[["']/.test(start)) return "lineages";
  if (/^\[\s*\{/.test(start)) return "records";

  const isOrganization = /\blaunch["']?\s*:\s*\{|limit-check/.test(start);
  if (!isOrganization && /^\{[^{}]*"at"\s*:/.test(start)) return "records";
  const parsed = await readJson<{ launch?: unknown; plugins?: unknown }>(file).catch(() => {});
  if (!parsed) return isOrganization ? "organization" : /"at"\s*:/.test(start) ? "records" : named;
  const { launch, plugins } = parsed.value ?? {};
  const hasLimits = ["account", "limits"].some((name) => name in Object(launch));
  if (hasLimits || "limit-check" in Object(plugins)) return "organization";
  return "at" in Object(parsed.value) ? "records" : named;
}

/** Only ASCII is looked for, so dropping the zero bytes reads UTF-16 too. */
async function startOf(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.slice(0, 1 << 16).arrayBuffer());
  return new TextDecoder().decode(bytes.filter((byte) => byte > 0 && byte < 128));
}
