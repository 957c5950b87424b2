// Claude Code's usage through the index: read what is new, remember it, and add it up.

import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { version } from "../../generated/version.js";
import { listVersion } from "../../usage/list-version.js";
import { checkPrices } from "../../usage/overrides.js";
import { findFolders, noTranscripts } from "../folders.js";
import { stateFolder } from "../own-folders.js";
import { loadList, Pricer } from "../pricer.js";
import { isSameFile } from "../same-file.js";
import { newEngine, type Unreadable } from "../scan.js";
import type { Transcript } from "../walk.js";
import { type Database, type Keeping, withIndex } from "./database.js";
import * as files from "./files.js";
import { type Part, remember } from "./groups.js";
import { type FileScan, fileReader, type Job } from "./read-file.js";
import { type Split, type Sum, sumsBetween } from "./sums.js";
import { checkSeal, type Source, settle } from "./view.js";

export interface IndexQuestion {
  /** Config folders with commas between them. By default, those of this environment. */
  directory?: string | undefined;
  /** `launch.limits.prices`, unchecked. */
  prices?: unknown;
  /** Whether a machine on which Claude Code has not run yet has no usage, rather than an error. */
  mayBeEmpty?: boolean | undefined;
  /** The instants, in order, between which to add up. It is told when the first usage was. */
  edges: (earliest: number | undefined) => number[];
  by?: Split;
  onProgress?: ((bytesRead: number, bytesInAll: number) => void) | undefined;
}

export interface IndexAnswer extends Keeping {
  sums: Sum[];
  /** For each model in the sums whose price is not known, the model that it was priced as. */
  pricedAs: Map<string, string>;
  /** The lines since the first edge that may hold usage and cannot be read. */
  unreadable: Unreadable[];
  /** Those of them that are their file's last usage line, and whether no response came after. */
  newestLost: (Unreadable & { isLastOfAll: boolean })[];
  /** When the index was last found damaged and begun anew. */
  rebuiltAt: number | undefined;
  /** Whether this file exists and is among those read, by whatever path it is named. */
  counts(path: string): boolean;
}

/** Starting threads takes about as long as reading this much. */
const WORTH_THREADS = 32 << 20;
/** What is found is stored after each so many bytes, which keeps memory flat and survives a kill. */
const BATCH = 128 << 20;

export const indexPath = (): string => join(stateFolder(), "claude-code.sqlite");

export async function readIndex(question: IndexQuestion): Promise<IndexAnswer> {
  const { directory, prices } = question;
  const overrides = checkPrices(prices, "bad-settings", "launch.limits.prices");
  const pricing = `${version} ${listVersion()} ${JSON.stringify(prices)}`;
  const found = findFolders(directory);

  const answer = await withIndex(indexPath(), async (db) => {
    const [folders, changes] = db.transaction(() => {
      files.noteReader(db, version);
      const folders = found.map((folder) => files.enrol(db, folder));
      checkPresent(db, folders, question);
      return [folders, folders.flatMap((folder) => files.changesIn(db, folder))] as const;
    });
    const [engine, pricer] = [newEngine(), new Pricer(overrides)];
    const source = { db, engine, pricer, pricing, folders: folders.map(({ id }) => id) };
    const storing = <T>(batch: Batch, then: (view: number) => T) =>
      pricer.withList(() => db.transaction(() => then(store(source, batch))));

    const sizeOf = ({ file, from }: files.Change) => file.size - (from?.offset ?? 0);
    const total = changes.reduce((sum, change) => sum + sizeOf(change), 0);
    const jobs = changes.map(({ path, from }) => ({ path, from }));
    const readAll = total < WORTH_THREADS ? inTurn : (await import("./threads.js")).readOnThreads;
    const batch: Batch = [];
    let [read, stored] = [0, 0];
    const showProgress = (more: number) =>
      question.onProgress?.(Math.min(read + more, total), total);
    for await (const [index, scan] of readAll(jobs, fileReader(engine, showProgress))) {
      const change = changes[index] as files.Change;
      batch.push([change, scan]);
      read += sizeOf(change);
      showProgress(0);
      if (read - stored < BATCH) continue;
      // Finding out that the list is needed would have the whole batch stored twice.
      await loadList();
      await storing(batch.splice(0), () => {});
      stored = read;
    }
    return storing(batch, (view) => answerFrom(source, view, folders, question));
  });

  const counts = (path: string) => {
    const inode = statSync(path, { throwIfNoEntry: false })?.ino;
    const isSame = (file: Transcript) => file.inode === inode && isSameFile(file.path, path);
    return found.some((folder) => folder.files?.some(isSame));
  };
  return { ...answer, counts };
}

type Batch = [files.Change, FileScan][];

async function* inTurn(jobs: Job[], read: (job: Job) => Promise<FileScan>) {
  for (const [index, job] of jobs.entries()) yield [index, await read(job)] as const;
}

function store(source: Source, batch: Batch): number {
  const found: [Part, Float64Array][] = [];
  for (const [change, scan] of batch) {
    files.noteRead(source.db, change, scan);
    const part = { folder: change.folder, project: change.file.project, findings: scan.findings };
    if (scan.findings.length > 0) found.push([part, scan.links]);
  }
  if (found.length > 0) remember(source.db, source.engine, found);
  return settle(source);
}

/** A misspelt folder must not read as no usage. One whose transcripts were deleted still has some. */
function checkPresent(db: Database, folders: files.IndexedFolder[], question: IndexQuestion): void {
  const { mayBeEmpty, directory } = question;
  const isOnly = directory === undefined && folders.filter(({ isNamed }) => isNamed).length === 1;
  const isNew = (path: string) => mayBeEmpty && (isOnly || existsSync(dirname(path)));
  const isRemembered = (folder: files.IndexedFolder) => files.isRemembered(db, folder);
  const absent = folders.filter(
    (folder) => folder.isNamed && !folder.files && !isNew(folder.path) && !isRemembered(folder),
  );
  if (absent.length > 0) throw noTranscripts(absent);
  if (mayBeEmpty || folders.some(({ files }) => files?.length) || folders.some(isRemembered))
    return;
  throw noTranscripts(folders);
}

function answerFrom(
  source: Source,
  view: number,
  folders: files.IndexedFolder[],
  question: IndexQuestion,
) {
  const { db, pricer } = source;
  checkSeal(db, view);
  const earliest = db.value<number | null>("SELECT min(first) FROM sums WHERE view = ?", view);
  const edges = question.edges(earliest ?? undefined);
  const sums = sumsBetween(source, view, edges, question.by);
  const estimated = new Set(sums.flatMap((sum) => sum.estimated));
  const standIns = Array.from(estimated, (model) => [model, pricer.pricedAs(model)] as const);

  const [from = Infinity, to = Infinity] = [edges[0], edges.at(-1)];
  const unreadable = folders
    .flatMap((folder) => (folder.files ? files.unreadableIn(db, folder) : []))
    .filter(({ at }) => at >= from);
  const answeredAfter = "SELECT 1 FROM sums WHERE view = ? AND answered > ? AND answered < ?";
  const newestLost = unreadable
    .filter(({ at, isNewest }) => isNewest && at < to)
    .map((line) => ({ ...line, isLastOfAll: !db.get(answeredAfter, view, line.at, to) }));
  const rebuiltAt = db.value<number | undefined>("SELECT created FROM history WHERE isRebuilt");
  return { sums, pricedAs: new Map(standIns), unreadable, newestLost, rebuiltAt };
}
