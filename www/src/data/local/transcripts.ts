// Claude Code's folders, which may be in use while they are read.

import type { UsageRecord } from "daily-quota";
import { readTranscripts, type TranscriptOptions, transcriptsAmong } from "daily-quota/files";
import * as reading from "./reading.js";

export interface Transcribed {
  records: UsageRecord[];
  /** The transcripts that could not be read to their end. Each counts as an unknown turn. */
  changed: string[];
  /** The models whose prices are not known. */
  estimated: string[];
}

/** A transcript this fresh may be written to at any moment, so it is copied before all else. */
const LIVE_MS = 3_600_000;
const MOST_COPIED = 256 << 20;

export async function transcribe(
  folders: reading.Folder[],
  options: TranscriptOptions,
  onProgress: reading.OnProgress,
): Promise<Transcribed> {
  const changed: string[] = [];
  const opened = await openAll((await Promise.all(folders.map(transcriptsOf))).flat(), changed);
  const total = opened.reduce((sum, { blob }) => sum + blob.size, 0);
  const piecesOf = reading.pieceReader(total, onProgress);
  async function* chunks(blob: Blob, name: string) {
    try {
      yield* piecesOf(blob, name);
    } catch (error) {
      if (!(error instanceof reading.UnreadableError)) throw error;
      changed.push(name);
    }
  }
  const files = opened.map(({ blob, ...file }) => ({ ...file, chunks: chunks(blob, file.name) }));
  const found = await readTranscripts(files, options);
  if (found.length + changed.length === 0) throw noUsage(folders);

  const { account } = options;
  const unknown = changed.map((_, turn) => {
    return { known: false, at: new Date(), account, launch: "changed transcripts", turn } as const;
  });
  const estimated = found.flatMap((it) => (it.known !== false && it.estimated ? it.model : []));
  return { records: [...found, ...unknown], changed, estimated: [...new Set(estimated)] };
}

async function transcriptsOf(folder: reading.Folder): Promise<reading.Nested[]> {
  const found = transcriptsAmong(await folder.files());
  if (found.length === 0) throw noUsage([folder]);
  return found;
}

const noUsage = (folders: reading.Folder[]) =>
  new Error(`${folders.map(({ name }) => name).join(" and ")} holds no Claude Code usage.`);

async function openAll(transcripts: reading.Nested[], changed: string[]) {
  let room = MOST_COPIED;
  async function copy(file: File, path: string): Promise<Blob> {
    if (file.lastModified < Date.now() - LIVE_MS || file.size > room) return file;
    room -= file.size;
    return new Blob([await reading.bytesOf(file, path)]);
  }
  async function openOne({ path, open }: reading.Nested, tries: number) {
    for (; tries > 0; tries--) {
      try {
        const file = await open();
        return [{ name: path, lastModified: file.lastModified, blob: await copy(file, path) }];
      } catch {
        // It grew just then. A dropped file can be opened again.
      }
    }
    changed.push(path);
    return [];
  }
  return (await Promise.all(transcripts.map((transcript) => openOne(transcript, 3)))).flat();
}
