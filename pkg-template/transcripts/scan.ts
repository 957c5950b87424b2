// One transcript's bytes, through the core's scanner.

import { feed, type SourceFile } from "../files/source.js";
import { createBindings } from "../generated/transcripts/bindings.js";
import { bytes } from "../generated/transcripts/bytes.js";
import { NAME_LENGTH } from "../input/given.js";
import type { UnknownRecord } from "../types.js";
import { Engine } from "../wasm/engine.js";

export type TranscriptEngine = Engine<typeof import("../generated/transcripts/exports.js")>;

export interface Scan {
  findings: Uint8Array;
  /** Findings with none of these in common can be billed apart. */
  links: Float64Array;
  /** Where to go on from, after `offset` bytes. Null if the file must be read whole again. */
  cursor: Uint8Array | null;
  offset: number;
  /** The whole file's unreadable lines, for `unreadableLines`. */
  unreadable: string;
  /** How many records all this may become. */
  records: number;
}

/** A line that may hold usage and cannot be read. */
export interface Unreadable {
  file: string;
  line: number;
  at: number;
  /** It is its file's last usage line, and is whole. */
  isNewest: boolean;
}

let compiled: WebAssembly.Module | undefined;

/** Threads that share it optimize it only once. */
export function transcriptModule(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(bytes);
  return compiled;
}

export function newEngine(module = transcriptModule()): TranscriptEngine {
  return new Engine(module, createBindings);
}

/** With a cursor, `file` has only the bytes after that cursor's offset. */
export async function scan(
  engine: TranscriptEngine,
  file: SourceFile,
  from?: Uint8Array,
): Promise<Scan> {
  const scanner = engine.run((core) => new core.TranscriptScanner(file.name, from));
  const encoding = await feed(file, (part) => engine.run(() => scanner.feed(part)));
  return engine.run(() => {
    const scanned = scanner.finish();
    const { findings, links, cursor, offset, unreadable, records } = scanned;
    scanned.free();
    const resumable = encoding === "utf-8" ? cursor : null;
    return { findings, links, cursor: resumable, offset, unreadable, records };
  });
}

/** Damage with no timestamp on it or after it is as new as its file. */
export function unreadableLines(file: string, modified: number, listed: string): Unreadable[] {
  const lines: [number, number | null, boolean][] = JSON.parse(listed);
  return lines.map(([line, at, isNewest]) => ({ file, line, at: at ?? modified, isNewest }));
}

export function unknownTurn({ file, line, at }: Unreadable, account: string): UnknownRecord {
  const launch = file.slice(-NAME_LENGTH);
  return { known: false, at: new Date(at).toISOString(), account, launch, turn: line };
}
