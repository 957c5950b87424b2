// The operator's files, read in pieces short enough for the page to stay responsive.

import { type JsonFile, readJsonFile } from "daily-quota/files";

export type OnProgress = (share: number) => void;

/** A file within a folder. */
export interface Nested {
  /** It starts with the folder's own name. */
  path: string;
  /** A browser refuses to read a `File` that has changed since it was made. A drop makes new ones. */
  open(): Promise<File>;
}

export interface Folder {
  name: string;
  files(): Promise<Nested[]>;
}

const PIECE_BYTES = 1 << 21;

export async function readJson<T>(file: File): Promise<JsonFile<T>> {
  return readJsonFile<T>(file.name, await bytesOf(file, file.name));
}

export class UnreadableError extends Error {}

export async function bytesOf(blob: Blob, name: string): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return new Uint8Array(await blob.arrayBuffer());
  } catch (cause) {
    const message = `${name} has changed since it was chosen, or cannot be read. Choose it again.`;
    throw new UnreadableError(message, { cause });
  }
}

export function pieceReader(total: number, onProgress: OnProgress) {
  let read = 0;
  return async function* (blob: Blob, name: string) {
    for (let start = 0; start < blob.size; start += PIECE_BYTES) {
      const piece = await bytesOf(blob.slice(start, start + PIECE_BYTES), name);
      read += piece.length;
      onProgress(read / total);
      yield piece;
    }
  };
}

export function pickedFolder(files: File[]): Folder {
  const nested = files.map((file) => ({ path: file.webkitRelativePath, open: async () => file }));
  return { name: nested[0]?.path.split("/")[0] ?? "The folder", files: async () => nested };
}

export const droppedFolder = (entry: FileSystemEntry): Folder => ({
  name: entry.name,
  files: () => filesIn(entry),
});

async function filesIn(entry: FileSystemEntry): Promise<Nested[]> {
  if (entry.isFile) {
    const open = () => new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [{ path: entry.fullPath.slice(1), open }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (more.length === 0) return (await Promise.all(children.map(filesIn))).flat();
    children.push(...more);
  }
}
