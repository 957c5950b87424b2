// The operator's files, read in pieces short enough for the page to stay responsive.

import { Ledger } from "daily-quota";
import {
  type JsonFile,
  readJsonFile,
  readRecords,
  readTranscripts,
  type TranscriptOptions,
  transcriptsAmong,
} from "daily-quota/files";

export type Kind = "organization" | "records" | "lineages";
export type OnProgress = (share: number) => void;

/** A file, and its path within the folder that was picked. */
export interface Nested {
  path: string;
  file: File;
}

const PIECE_BYTES = 1 << 21;
const PIECE_RECORDS = 20_000;

export async function readJson<T>(file: File): Promise<JsonFile<T>> {
  return readJsonFile<T>(file.name, new Uint8Array(await file.arrayBuffer()));
}

export function readRecordFile(file: File, onProgress: OnProgress): Promise<Ledger> {
  return readRecords({ name: file.name, chunks: pieceReader([file], onProgress)(file) });
}

export async function readClaudeFolder(
  folder: Nested[],
  options: TranscriptOptions,
  onProgress: OnProgress,
): Promise<Ledger> {
  const found = transcriptsAmong(folder);
  const piecesOf = pieceReader(
    found.map(({ file }) => file),
    onProgress,
  );
  const files = found.map(({ path, file }) => {
    return { name: path, lastModified: file.lastModified, chunks: piecesOf(file) };
  });
  const records = await readTranscripts(files, options);
  if (records.length === 0) throw new Error("The folder holds no Claude Code usage.");

  const ledger = new Ledger();
  for (let start = 0; start < records.length; start += PIECE_RECORDS) {
    ledger.append(records.slice(start, start + PIECE_RECORDS));
    await new Promise((resume) => setTimeout(resume));
  }
  return ledger;
}

/** What a dropped file is, from how it starts. */
export async function kindOf(file: File): Promise<Kind> {
  const start = await file.slice(0, 4096).text();
  // An empty list could be either, and as records it would show every count as zero.
  if (/^\s*\[\s*[[\]]/.test(start)) return "lineages";
  const isOneObject = /^\s*\{/.test(start) && !file.name.endsWith(".jsonl");
  const isRecord = /"at"\s*:/.test(start) && !/"launch"\s*:\s*\{|"plugins"/.test(start);
  return isOneObject && !isRecord ? "organization" : "records";
}

/** Every file in a dropped folder. */
export async function filesIn(entry: FileSystemEntry): Promise<Nested[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (more.length === 0) return (await Promise.all(children.map(filesIn))).flat();
    children.push(...more);
  }
}

function pieceReader(files: File[], onProgress: OnProgress) {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let read = 0;
  return async function* (file: File) {
    for (let start = 0; start < file.size; start += PIECE_BYTES) {
      const piece = new Uint8Array(await file.slice(start, start + PIECE_BYTES).arrayBuffer());
      read += piece.length;
      onProgress(read / total);
      yield piece;
    }
  };
}
