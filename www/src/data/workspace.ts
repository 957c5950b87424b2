// All that the page holds, wherever its files come from.

import { type Lineages, QuotaError, type Settings } from "daily-quota";
import type { JsonFile } from "daily-quota/files";
import { locate } from "daily-quota/host";
import type { Fault, Named, Survey } from "daily-quota/survey";
import type { Edits } from "./edits.js";
import { DEFAULTS } from "./fields.js";

export type Counted = { status: "counted"; survey: Survey; notices: string[] };

/** Counts are given only when every input can be vouched for. */
export type Count =
  Counted | { status: "failed"; causes: string[] } | { status: "waiting"; words: string };

export interface Question {
  settings: Settings;
  until: number | undefined;
  timeZone: string;
  only?: Named;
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

  #asked = 0;
  #shown = 0;

  protected abstract answer(question: Question): Promise<Count>;

  /** Where one quota would stand in another version of the document. */
  preview(settings: Settings, only: Named): Promise<Count> {
    return this.#ask(settings, only);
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
    const count = await this.#ask(this.edits.settings);
    if (turn <= this.#shown) return;
    this.#shown = turn;
    this.show(count);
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

  #ask(settings: Settings, only?: Named): Promise<Count> {
    const question = { settings, until: this.moment, timeZone: DEFAULTS.timeZone };
    return this.answer({ ...question, ...(only && { only }) }).catch(failed);
  }
}

export const failed = (error: Error): Count => ({ status: "failed", causes: [error.message] });
