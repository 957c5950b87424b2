import { setImmediate } from "node:timers/promises";
import {
  readTranscripts,
  type TranscriptOptions,
  type TranscriptRecord,
} from "./files/transcripts.js";
import { chunksOf } from "./transcripts/chunks.js";
import { findFolders, noTranscripts } from "./transcripts/folders.js";
import type { Moment, UnknownRecord } from "./types.js";

export type { TranscriptRecord };

export interface ClaudeCodeOptions extends TranscriptOptions {
  /**
   * Claude Code's config folders, separated by commas. Defaults to `CLAUDE_CONFIG_DIR`, or else to
   * `~/.config/claude`, `~/.claude` and the desktop app's sessions.
   */
  directory?: string | undefined;
  /** Earlier records are left out. */
  changedSince?: Moment | undefined;
  onProgress?: ((bytesRead: number, bytesInAll: number) => void) | undefined;
}

/** Claude Code's usage as priced records: each response once. Throws if there are no transcripts. */
export async function readClaudeCode(
  options: ClaudeCodeOptions,
): Promise<(TranscriptRecord | UnknownRecord)[]> {
  const { directory, changedSince, onProgress } = options;
  const folders = findFolders(directory);
  const files = folders.flatMap(({ files }) => files ?? []);
  const absent = folders.filter(({ files, isNamed }) => isNamed && !files);
  if (absent.length > 0 || files.length === 0) throw noTranscripts(absent[0] ? absent : folders);

  const total = files.reduce((sum, { size }) => sum + size, 0);
  let read = 0;
  // Blocking reads take half the time of a stream, so it pauses for other work.
  async function* paced(path: string) {
    for (const chunk of chunksOf(path, 0, new Uint8Array(buffer))) {
      read += chunk.length;
      onProgress?.(read, Math.max(read, total));
      yield chunk;
      await setImmediate();
    }
  }
  const buffer = new ArrayBuffer(1 << 18);
  const sources = files.map(({ path, modified }) => {
    return { name: path, lastModified: modified, chunks: paced(path) };
  });
  const records = await readTranscripts(sources, options);
  const earliest = changedSince === undefined ? -Infinity : Number(new Date(changedSince));
  return records.filter(({ at }) => !(Date.parse(at as string) < earliest));
}
