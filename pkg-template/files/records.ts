import type { Ledger as Handle } from "../generated/plugin/exports.js";
import { engine, ledgers } from "../plugin/shared.js";
import type { Ledger } from "../types.js";
import { feed, type SourceFile } from "./source.js";

export interface RecordOptions {
  /** For settings whose only limits are budgets with no owner, which count every record. */
  mayLackOwners?: boolean | undefined;
}

/**
 * Streams a JSON array or JSON Lines of records, or several such files, into a new ledger. Errors
 * name the file and line. An empty file is an error, and so is one whose records name no account
 * and no key.
 */
export async function readRecords(
  files: SourceFile | readonly SourceFile[],
  { mayLackOwners }: RecordOptions = {},
): Promise<Ledger> {
  const ledger = new ledgers.Ledger();
  try {
    for (const file of [files].flat()) await readInto(ledger, file, mayLackOwners === true);
    return ledger;
  } catch (error) {
    ledger.dispose();
    throw error;
  }
}

async function readInto(ledger: Ledger, file: SourceFile, mayLackOwners: boolean): Promise<void> {
  const name = String(file.name);
  const [core, reader] = engine.run(
    (core) => [core, new core.RecordReader(name, mayLackOwners)] as const,
  );
  const handle = () => ledgers.handleOf(ledger) as Handle;
  try {
    await feed(file, (part) => engine.run(() => reader.feed(part, handle())));
    engine.run(() => reader.finish(handle()));
  } finally {
    if (engine.isRunning(core)) reader.free();
  }
}
