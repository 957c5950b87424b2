import type { Ledger as Handle } from "../generated/plugin/exports.js";
import { engine, ledgers } from "../plugin/shared.js";
import type { Ledger } from "../types.js";
import { feed, type SourceFile } from "./source.js";

/**
 * Streams a JSON array or JSON Lines of records into a new ledger. Errors name the file and line.
 * An empty file is an error, and so is one whose records name no account and no key.
 */
export async function readRecords(file: SourceFile): Promise<Ledger> {
  const name = String(file.name);
  const ledger = new ledgers.Ledger();
  const [core, reader] = engine.run((core) => [core, new core.RecordReader(name)] as const);
  const handle = () => ledgers.handleOf(ledger) as Handle;
  try {
    await feed(file, (part) => engine.run(() => reader.feed(part, handle())));
    engine.run(() => reader.finish(handle()));
    return ledger;
  } catch (error) {
    ledger.dispose();
    throw error;
  } finally {
    if (engine.isRunning(core)) reader.free();
  }
}
