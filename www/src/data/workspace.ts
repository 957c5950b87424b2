// All that the page holds, wherever its files come from.

import { type Lineages, QuotaError, type Settings } from "daily-quota";
import type { JsonFile } from "daily-quota/files";
import { locate, quotasOf } from "daily-quota/host";
import type { Fault, Named, Survey } from "daily-quota/survey";
import { attempt } from "./attempt.js";
import type { Edits } from "./edits.js";
import { DEFAULTS } from "./fields.js";

/** More cards than this wait for a search or a click, so that a large file opens at once. */
export const FIRST_CARDS = 100;

export type Counted = { status: "counted"; survey: Survey; notices: string[] };

/** Counts are given only when every input can be vouched for. */
export type Count =
  Counted | { status: "failed"; causes: string[] } | { status: "waiting"; words: string };

export interface Question {
  settings: Settings;
  until: number | undefined;
  timeZone: string;
  only?: Named;
  charted?: Named[];
}

export abstract class Workspace {
  abstract edits: Edits;
  lineages: JsonFile<Lineages> | undefined;
  /** The moment being previewed, or undefined for the present. */
  moment: number | undefined;
  count: Count = { status: "waiting", words: "Counting…" };
  /** Goes up when the user opens another organization file. */
  opened = 0;
  onChange = () => {};

  /** The cards that are shown, in a file that has more than fit on the page. */
  #charted: Named[] = [];
  #asked = 0;
  #shown = 0;

  protected abstract answer(question: Question): Promise<Count>;

  /** Where one quota would stand in another version of the document. */
  preview(settings: Settings, only: Named): Promise<Count> {
    return this.#ask({ settings, only });
  }

  /** What can be said of that at once, if `preview` takes a while. */
  async foresee(_settings: Settings, _only: Named): Promise<Count | undefined> {
    return undefined;
  }

  /** Makes a change, and shows it along with its counts. */
  async change(change: () => void): Promise<void> {
    change();
    this.#shown = this.#asked;
    await this.recount();
  }

  /** An answer is dropped if a later one has come, or if it is about another document. */
  async recount(): Promise<void> {
    const turn = ++this.#asked;
    const { settings } = this.edits;
    const isLarge = attempt(() => quotasOf(settings).length > FIRST_CARDS, false);
    const count = await this.#ask({ settings, ...(isLarge && { charted: this.#charted }) });
    if (turn <= this.#shown) return;
    this.#shown = turn;
    this.show(count);
  }

  /** Says which cards are shown, so that their charts are counted. */
  chart(shown: Named[]): void {
    this.#charted = shown.map(({ scope, id }) => ({ scope, id }));
    this.recount();
  }

  /** With its file and line. */
  describe({ code, path, problem }: Fault, organization = this.edits.file): string {
    const files = { organization, lineages: this.lineages };
    return (locate(new QuotaError(code, path, problem), files) as Error).message;
  }

  protected show(count: Count): void {
    this.count = count;
    this.onChange();
  }

  #ask(question: Omit<Question, "until" | "timeZone">): Promise<Count> {
    const { timeZone } = DEFAULTS;
    return this.answer({ ...question, until: this.moment, timeZone }).catch(failed);
  }
}

export const failed = (error: Error): Count => ({ status: "failed", causes: [error.message] });
