import { NAME_LENGTH, unexpected } from "../input/given.js";
import { chargesOf } from "../transcripts/bill.js";
import { Pricer } from "../transcripts/pricer.js";
import { newEngine, scan, unknownTurn, unreadableLines } from "../transcripts/scan.js";
import type { KnownRecord, UnknownRecord } from "../types.js";
import { checkPrices, type Prices } from "../usage/overrides.js";
import type { SourceFile } from "./source.js";

export interface TranscriptFile extends SourceFile {
  /** Epoch milliseconds. Damage with no timestamp after it is an unknown turn at this time. */
  lastModified: number;
}

export interface TranscriptOptions {
  /** The account that the records are given to. */
  account: string;
  /** Prices that win over the price list's, as in `launch.limits.prices`. */
  prices?: Prices | undefined;
}

/** One response, or usage that Claude Code wrote no usage line for. */
export interface TranscriptRecord extends KnownRecord {
  /** The response's message id. */
  turn: string | null;
  model: string;
  /** In US dollars. */
  cost: number;
  /** The model's price is not known, so `cost` rests on another's. */
  estimated: boolean;
}

/** Claude Code transcripts as priced records, oldest first, and then unknown turns. */
export async function readTranscripts(
  files: Iterable<TranscriptFile> | AsyncIterable<TranscriptFile>,
  { account, prices }: TranscriptOptions,
): Promise<(TranscriptRecord | UnknownRecord)[]> {
  if (typeof account !== "string" || account === "") {
    throw unexpected("unknown-account", "account", account, "the account that ran Claude Code");
  }
  const pricer = new Pricer(checkPrices(prices, "bad-prices", "prices"));
  // An instance of its own gives its memory back when the read is over.
  const engine = newEngine();
  const parts: Uint8Array[] = [];
  const damage: Parameters<typeof unreadableLines>[] = [];
  let size = 0;
  for await (const file of files) {
    const name = file.name.slice(-NAME_LENGTH);
    const { findings, unreadable, records } = await scan(engine, { name, chunks: file.chunks });
    size += records;
    engine.run((core) => core.checkRecords(size));
    if (findings.length > 0) parts.push(findings);
    damage.push([name, file.lastModified, unreadable]);
  }
  // Only now is it sure that they are within the limit.
  const lost = damage.flatMap((file) => unreadableLines(...file));
  const charges = await pricer.withList(() => chargesOf(engine, parts, pricer, true));
  const known = charges
    .sort((a, b) => a.at - b.at)
    .map(({ at, part, isResponse, cost, ...rest }) => {
      return { at: new Date(at).toISOString(), account, ...rest, cost: cost / 1e9 };
    });
  return [...known, ...lost.map((line) => unknownTurn(line, account))];
}
