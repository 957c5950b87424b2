import type { Options } from "../inputs.js";

/** Each source of records that the options name, in words. */
export function sourcesOf({ records, claudeCode }: Options): string[] {
  const folder = claudeCode === true ? "" : ` in ${claudeCode}`;
  return [records, claudeCode && `Claude Code's transcripts${folder}`].flatMap((it) => it ?? []);
}
