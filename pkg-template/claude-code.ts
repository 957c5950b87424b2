import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { readTranscripts } from "./files/transcripts.js";
import { QuotaError } from "./input/error.js";
import type { Moment, UsageRecord } from "./types.js";

export interface ClaudeCodeOptions {
  /** The account that the records are given to. */
  account: string;
  /**
   * Claude Code's config folders, separated by commas. Defaults to `CLAUDE_CONFIG_DIR`, or else to
   * both `~/.config/claude` and `~/.claude`.
   */
  directory?: string | undefined;
  /** Files last changed before this are not opened, so earlier days may come out incomplete. */
  changedSince?: Moment | undefined;
  onProgress?: ((bytesRead: number, bytesInAll: number) => void) | undefined;
}

/** Some file systems keep times in whole seconds, or by another machine's clock. */
const CLOCK_SLACK_MS = 60_000;

/** Claude Code's usage as records: each response once. Throws if there are no transcripts. */
export async function readClaudeCode(options: ClaudeCodeOptions): Promise<UsageRecord[]> {
  const { account, directory = process.env.CLAUDE_CONFIG_DIR, changedSince, onProgress } = options;
  const earliest = changedSince === undefined ? -Infinity : Number(new Date(changedSince));
  const files = findTranscripts(directory).filter(
    ({ lastModified }) => !(lastModified < earliest - CLOCK_SLACK_MS),
  );
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let read = 0;
  const buffer = new Uint8Array(1 << 18);
  // Blocking reads into one buffer take half the time of a stream, so it pauses for other work.
  async function* chunksOf(path: string) {
    const file = openSync(path, "r");
    try {
      for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
        read += size;
        onProgress?.(read, Math.max(read, total));
        yield buffer.subarray(0, size);
        await setImmediate();
      }
    } finally {
      closeSync(file);
    }
  }
  const sources = files.map((file) => ({ ...file, chunks: chunksOf(file.name) }));
  return readTranscripts(sources, { account });
}

function findTranscripts(directory: string | undefined) {
  const named = (directory ?? "").split(",").flatMap((path) => path.trim() || []);
  const defaults = () => [join(homedir(), ".config", "claude"), join(homedir(), ".claude")];
  const folders = [...new Set((named.length > 0 ? named : defaults()).map(projectsIn))];
  const missing = (places: string[]) =>
    new QuotaError("bad-records", places.join(" or "), "holds no Claude Code transcripts");

  // A default folder may well be absent. A named one that is absent hides usage.
  const absent = folders.filter((folder) => !existsSync(folder));
  if (named.length > 0 && absent.length > 0) throw missing(absent);
  const files = folders.filter((folder) => !absent.includes(folder)).flatMap(transcriptsIn);
  if (files.length === 0) throw missing(folders);
  return files;
}

function projectsIn(folder: string): string {
  const projects = resolve(folder, "projects");
  return basename(resolve(folder)) === "projects" && !existsSync(projects)
    ? resolve(folder)
    : projects;
}

function transcriptsIn(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((path) => {
    if (!path.endsWith(".jsonl")) return [];
    const name = join(folder, path);
    // Claude Code deletes old transcripts as it starts.
    const stats = statSync(name, { throwIfNoEntry: false });
    return stats?.isFile() ? { name, size: stats.size, lastModified: stats.mtimeMs } : [];
  });
}
