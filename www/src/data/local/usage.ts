// Records files and Claude Code folders that were chosen together, counted as one.

import { Ledger, type Settings } from "daily-quota";
import { readRecords } from "daily-quota/files";
import type { Prices } from "daily-quota/usage";
import { type Folder, type OnProgress, pieceReader } from "./reading.js";
import { type Transcribed, transcribe } from "./transcripts.js";

const PIECE_RECORDS = 20_000;

export class Usage {
  readonly files: File[];
  readonly folders: Folder[];
  ledger: Ledger | undefined;
  /** Transcripts name no account, so they count for the document's. */
  account: string | undefined;

  #transcribed: Transcribed | undefined;
  #prices: string | undefined;

  constructor(files: File[], folders: Folder[], ledger?: Ledger) {
    this.files = files;
    this.folders = folders;
    this.ledger = ledger;
  }

  get notices(): string[] {
    const { changed = [], estimated = [] } = this.#transcribed ?? {};
    return [
      ...changed.map(
        (name) =>
          `${name} changed while it was read, so the counts are a floor. Choose the folder again, or run \`daily-quota settings\`, which follows it.`,
      ),
      ...estimated.map((model) => `The cost of ${model} is estimated, as its price is not known.`),
    ];
  }

  /** Reads only what this document makes necessary: a file that has grown cannot be read again. */
  async readFor({ launch }: Settings, onProgress: OnProgress): Promise<void> {
    const [account, prices] = [launch?.account?.name, launch?.limits?.prices as Prices | undefined];
    const isPriced = this.#transcribed !== undefined && this.#prices === JSON.stringify(prices);
    if (this.ledger && (this.folders.length === 0 || (isPriced && this.account === account)))
      return;
    this.dispose();

    if (this.folders.length > 0) {
      if (!account)
        throw new Error("Transcripts need launch.account.name in the organization file.");
      if (!isPriced)
        this.#transcribed = await transcribe(this.folders, { account, prices }, onProgress);
      [this.account, this.#prices] = [account, JSON.stringify(prices)];
    }
    const ledger = this.files.length > 0 ? await this.#readFiles(onProgress) : new Ledger();
    const records = this.#transcribed?.records ?? [];
    for (let start = 0; start < records.length; start += PIECE_RECORDS) {
      ledger.append(records.slice(start, start + PIECE_RECORDS).map((it) => ({ ...it, account })));
      await new Promise((resume) => setTimeout(resume));
    }
    this.ledger = ledger;
  }

  dispose(): void {
    this.ledger?.dispose();
    this.ledger = undefined;
  }

  #readFiles(onProgress: OnProgress): Promise<Ledger> {
    const total = this.files.reduce((sum, { size }) => sum + size, 0);
    const piecesOf = pieceReader(total, onProgress);
    return readRecords(this.files.map((it) => ({ name: it.name, chunks: piecesOf(it, it.name) })));
  }
}
