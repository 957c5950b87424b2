// Records files and Claude Code folders that were chosen together, counted as one.

import type { Ledger, Settings } from "daily-quota";
import { readRecords } from "daily-quota/files";
import { levelsOf, needsOwners } from "daily-quota/host";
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
  #lacksOwners = false;

  constructor(files: File[], folders: Folder[], ledger?: Ledger) {
    this.files = files;
    this.folders = folders;
    this.ledger = ledger;
  }

  /** Whether another document may count it otherwise. */
  get dependsOnDocument(): boolean {
    return this.folders.length > 0 || this.#lacksOwners;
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
  async readFor(settings: Settings, onProgress: OnProgress): Promise<void> {
    const { launch } = settings;
    const [account, prices] = [launch?.account?.name, launch?.limits?.prices as Prices | undefined];
    const isPriced = this.#transcribed !== undefined && this.#prices === JSON.stringify(prices);
    const isCurrent = this.folders.length === 0 || (isPriced && this.account === account);
    if (this.ledger && isCurrent && !this.#lacksOwners) return;
    this.dispose();

    if (this.folders.length > 0) {
      if (!account)
        throw new Error("Transcripts need launch.account.name in the organization file.");
      if (!isPriced)
        this.#transcribed = await transcribe(this.folders, { account, prices }, onProgress);
      [this.account, this.#prices] = [account, JSON.stringify(prices)];
    }
    const ledger = await this.#readFiles(settings, onProgress);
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

  async #readFiles(settings: Settings, onProgress: OnProgress): Promise<Ledger> {
    const total = this.files.reduce((sum, { size }) => sum + size, 0);
    const read = (mayLackOwners: boolean) => {
      const piecesOf = pieceReader(total, onProgress);
      const files = this.files.map((it) => ({ name: it.name, chunks: piecesOf(it, it.name) }));
      return readRecords(files, { mayLackOwners });
    };
    // Owners are asked for first, so that a file which has them serves any later document.
    return read(false).catch(async (error) => {
      if (error.code !== "bad-records" || needsOwners(levelsOf(settings))) throw error;
      const ledger = await read(true);
      this.#lacksOwners = true;
      return ledger;
    });
  }
}
