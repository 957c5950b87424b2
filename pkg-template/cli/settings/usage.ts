// The records behind the page's counts. They never leave this process.

import { statSync } from "node:fs";
import { hasQuotaOn, levelsOf } from "../../document/levels.js";
import { report } from "../../index.js";
import { QuotaError } from "../../input/error.js";
import type { HistoryInput, Input, Settings } from "../../types.js";
import { expandHome } from "../disk/home.js";
import { Inputs, type Options } from "../sources/inputs.js";
import type { Stored } from "./documents.js";

type Organization = Stored<Settings>;
type Question = Omit<HistoryInput, "records">;

export interface Reading {
  records: Input["records"];
  notices: string[];
}

/** Readings that are kept for previews, between one refresh and the next. */
const MOST_KEPT = 4;

export class Usage {
  readonly #options: Options;
  /** A file or a store gives the records themselves, which answer any question. */
  readonly #isWhole: boolean;
  readonly #kept = new Map<string, Reading>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(options: Options) {
    const { records } = options;
    if (records === "-" || (records && statOf(records)?.isFile() === false)) {
      throw new QuotaError("bad-file", records, "cannot be followed, expected a regular file");
    }
    this.#options = options;
    this.#isWhole = options.claudeCode === undefined;
  }

  /** The records as they are now. */
  refresh(organization: Organization, question: Question): Promise<Reading> {
    return this.#inTurn(async () => {
      const key = this.#keyOf(organization, question);
      const unchanged = this.#isWhole && this.#options.records && this.#kept.get(key);
      if (unchanged) return unchanged;
      const reading = await this.#read(organization, question).finally(() => this.#keepOnly(0));
      this.#kept.set(key, reading);
      return reading;
    });
  }

  /** The records as of the last refresh, if they are exact for this question. A keystroke waits. */
  recent(organization: Organization, question: Question): Reading | Promise<Reading> {
    const key = this.#keyOf(organization, question);
    const kept = () => (this.#isWhole ? this.#kept.values().next().value : this.#kept.get(key));
    return (
      kept() ??
      this.#inTurn(async () => {
        const reading = kept() ?? (await this.#read(organization, question));
        this.#kept.set(key, reading);
        this.#keepOnly(MOST_KEPT);
        return reading;
      })
    );
  }

  /** Transcripts give sums, which are exact only for the windows that they were asked about. */
  #keyOf({ revision }: Organization, question: Question): string {
    if (this.#isWhole) {
      const { records } = this.#options;
      const stats = records === undefined ? undefined : statOf(records);
      return String([stats?.ino, stats?.size, stats?.mtimeMs, stats?.ctimeMs]);
    }
    const windows = report({ ...question, records: [] }).map((entry) =>
      String([entry.windowStart, entry.resetsAt, entry.since, entry.dayStart, entry.timeZone]),
    );
    // Transcripts need no account's name until a limit is on one.
    const isOnAccount = hasQuotaOn("account", levelsOf(question.settings));
    return String([revision, question.until, isOnAccount, ...new Set(windows)]);
  }

  async #read(organization: Organization, question: Question): Promise<Reading> {
    const { settings, until, days } = question;
    const now = until === undefined ? undefined : new Date(until).toISOString();
    const value = withQuotasOf(settings, organization.value);
    const inputs = new Inputs({ ...this.#options, now }, { ...organization, value });
    // A window may have ended while this read waited for its turn.
    Object.assign(inputs, { now: question.now });
    const records = await inputs.records(days, { isQuiet: true });
    return { records, notices: inputs.transcripts?.notices.map(({ message }) => message) ?? [] };
  }

  #keepOnly(count: number): void {
    for (const [key, { records }] of this.#kept) {
      if (this.#kept.size <= count) return;
      if ("dispose" in records) records.dispose();
      this.#kept.delete(key);
    }
  }

  /** Two reads at once would only wait for each other's locks. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.#queue.then(work);
    this.#queue = turn.catch(() => {});
    return turn;
  }
}

const statOf = (path: string) => statSync(expandHome(path), { throwIfNoEntry: false });

/** A source also reads the document's account and prices. */
function withQuotasOf(quotas: Settings, { launch }: Settings): Settings {
  const prices = launch?.limits?.prices;
  const limits = { ...quotas.launch?.limits, ...(prices !== undefined && { prices }) };
  return { launch: { ...(launch?.account && { account: launch.account }), limits } };
}
