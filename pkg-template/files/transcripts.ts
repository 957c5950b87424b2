import { createBindings } from "../generated/transcripts/bindings.js";
import { bytes } from "../generated/transcripts/bytes.js";
import { NAME_LENGTH, unexpected } from "../input/given.js";
import type { UsageRecord } from "../types.js";
import { Engine } from "../wasm/engine.js";
import { feed, type SourceFile } from "./source.js";

export interface TranscriptFile extends SourceFile {
  /** Epoch milliseconds. A line that cannot be read is an unknown turn at this time. */
  lastModified: number;
}

type Response = [id: string | null, at: number, amounts: [number, number, number, number]];

let compiled: WebAssembly.Module | undefined;

/** Claude Code transcripts as the records of `account`: each response once, then unknown turns. */
export async function readTranscripts(
  files: Iterable<TranscriptFile> | AsyncIterable<TranscriptFile>,
  { account }: { account: string },
): Promise<UsageRecord[]> {
  if (typeof account !== "string" || account === "") {
    throw unexpected("unknown-account", "account", account, "the account that ran Claude Code");
  }
  compiled ??= new WebAssembly.Module(bytes);
  // An instance of its own gives its memory back when the read is over.
  const engine = new Engine(compiled, createBindings);
  const reader = engine.run((core) => new core.TranscriptReader());
  const unreadable = [];
  for await (const file of files) {
    const launch = file.name.slice(-NAME_LENGTH);
    engine.run(() => reader.open(launch));
    await feed(file, (part) => engine.run(() => reader.feed(part)));
    const lines = engine.run(() => reader.close());
    if (lines.length === 0) continue;
    unreadable.push({ launch, lines, at: new Date(file.lastModified).toISOString() });
  }
  // Only now is it sure that they are within the limit.
  const unknown = unreadable.flatMap(({ launch, lines, at }) =>
    Array.from(lines, (turn): UsageRecord => ({ known: false, at, account, launch, turn })),
  );
  const responses: Response[] = engine.run(() => reader.responses());
  const known = responses.map(([turn, at, [input, output, cacheWrite, cacheRead]]) => {
    return { turn, at: new Date(at).toISOString(), account, input, output, cacheWrite, cacheRead };
  });
  return [...known, ...unknown];
}
