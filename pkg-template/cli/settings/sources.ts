import type { Options } from "../sources/inputs.js";

/** Each source of records that the options name, in words. A Redis URL may hold a password. */
export function sourcesOf({ records, claudeCode, sqlite, redis, name }: Options): string[] {
  const folder = claudeCode === true ? "" : ` in ${claudeCode}`;
  const store = sqlite ?? (redis && `Redis at ${URL.parse(redis)?.host ?? "no address"}`);
  return [
    records,
    claudeCode && `Claude Code's transcripts${folder}`,
    name === undefined ? store : `${name} in ${store ?? "no store"}`,
  ].flatMap((source) => source ?? []);
}
