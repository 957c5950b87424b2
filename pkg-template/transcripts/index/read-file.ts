// Reads what is new in one transcript.

import { chunksOf } from "../chunks.js";
import { type Scan, scan, type TranscriptEngine } from "../scan.js";

export interface Job {
  path: string;
  /** Where the last read ended, if the file has only grown since. */
  from?: { cursor: Uint8Array; offset: number; guard: number } | undefined;
}

export interface FileScan extends Scan {
  /** A checksum of the last bytes before `offset`, which tells an append from a rewrite. */
  guard: number;
}

const GUARDED = 1 << 14;

/** Gives a reader, which takes one file at a time and tells how much of that it has read. */
export function fileReader(
  engine: TranscriptEngine,
  onProgress?: (bytes: number) => void,
): (job: Job) => Promise<FileScan> {
  const buffer = new Uint8Array(1 << 18);

  function guardAt(path: string, offset: number): number {
    const length = Math.min(offset, GUARDED);
    const [last = new Uint8Array()] = chunksOf(path, offset - length, buffer.subarray(0, length));
    return engine.run((core) => core.checksum(last));
  }

  return async ({ path, from }) => {
    const resumed = from && guardAt(path, from.offset) === from.guard ? from : undefined;
    let bytes = 0;
    const chunks = chunksOf(path, resumed?.offset ?? 0, buffer).map((chunk) => {
      bytes += chunk.length;
      onProgress?.(bytes);
      return chunk;
    });
    const scanned = await scan(engine, { name: path, chunks }, resumed?.cursor);
    return { ...scanned, guard: guardAt(path, scanned.offset) };
  };
}
