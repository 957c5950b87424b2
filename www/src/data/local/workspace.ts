// The workspace of the static page: files that are picked or dropped, and counted in the browser.

import type { Lineages, Settings } from "daily-quota";
import { type JsonFile, readJsonFile } from "daily-quota/files";
import { findQuota, quotasOf } from "daily-quota/host";
import { survey } from "daily-quota/survey";
import { attempt } from "../attempt.js";
import { Edits } from "../edits.js";
import { type Count, type Question, Workspace } from "../workspace.js";
import { type Kind, kindOf } from "./kinds.js";
import { type Folder, type OnProgress, readJson } from "./reading.js";
import * as sample from "./sample.js";
import { Usage } from "./usage.js";

const fileOf = <T>(name: string, value: T) =>
  readJsonFile<T>(name, new TextEncoder().encode(`${JSON.stringify(value, null, 2)}\n`));

const SAMPLE_ORGANIZATION = fileOf("organization.json", sample.settings);
const SAMPLE_LINEAGES = fileOf<Lineages>("lineages.json", sample.lineages);
const NEW_ORGANIZATION = fileOf<Settings>("organization.json", {
  plugins: { "limit-check": ["daily-quota"] },
  launch: { account: { name: "claude-code" } },
});

const NEEDS = {
  records: "Open your usage records, or a Claude Code folder, to see the counts.",
  lineages: "Open your key lineages to see the counts. Model-key quotas need them.",
};

export class LocalWorkspace extends Workspace {
  edits = new Edits(SAMPLE_ORGANIZATION);
  override lineages: JsonFile<Lineages> | undefined = SAMPLE_LINEAGES;
  usage: Usage | undefined = new Usage([], [], sample.sampleLedger(Date.now()));
  /** Why the last file of a kind was not taken. */
  readonly faults = new Map<Kind | "unknown", { name: string; cause: string }>();
  progress: { name: string; share: number } | undefined;

  readonly #sampleUsage = this.usage;
  /** Usage that could not be read. Another document may give it the account that it lacks. */
  #refused: Usage | undefined;
  #queue = Promise.resolve();

  isSample(kind: Kind): boolean {
    if (kind === "records") return this.usage === this.#sampleUsage;
    if (kind === "lineages") return this.lineages === SAMPLE_LINEAGES;
    return this.edits.file === SAMPLE_ORGANIZATION;
  }

  /** Goes back to what was open before the files that failed. */
  dismissFaults(): void {
    this.#refused = undefined;
    this.change(() => this.faults.clear());
  }

  openOrganization(file: File): void {
    this.#load("organization", file.name, async () => this.#takeOrganization(await readJson(file)));
  }

  openLineages(file: File): void {
    this.#load("lineages", file.name, async () => {
      this.lineages = await readJson(file);
    });
  }

  openUsage(usage: Usage): void {
    const name = [...usage.files, ...usage.folders].map((source) => source.name).join(", ");
    this.#load("records", name, async (onProgress) => {
      const isFirst = this.isSample("organization");
      this.#refused = usage;
      await usage.readFor(isFirst ? NEW_ORGANIZATION.value : this.edits.settings, onProgress);
      if (usage !== this.usage) this.usage?.dispose();
      [this.usage, this.#refused] = [usage, undefined];
      if (isFirst) await this.#leaveSample();
    });
  }

  async drop(files: File[], folders: Folder[]): Promise<void> {
    const kinds = await Promise.all(files.map((file) => kindOf(file).catch(() => undefined)));
    const sorted = Object.groupBy(files, (_, index) => kinds[index] ?? "unknown");
    const { organization = [], lineages = [], records = [], unknown = [] } = sorted;
    const refuse = (kind: Kind | "unknown", some: File[], problem: string) => {
      const name = some.map((file) => file.name).join(" and ");
      this.#load(kind, name, () => Promise.reject(new Error(`${name}: ${problem}`)));
    };
    if (organization[1]) refuse("organization", organization, "expected one organization file.");
    else if (organization[0]) this.openOrganization(organization[0]);
    if (lineages[1]) refuse("lineages", lineages, "expected one lineages file.");
    else if (lineages[0]) this.openLineages(lineages[0]);
    if (records[0] || folders[0]) this.openUsage(new Usage(records, folders));
    if (unknown[0]) refuse("unknown", unknown, "not an organization file, records or lineages.");
  }

  protected async answer(question: Question): Promise<Count> {
    const causes = Array.from(this.faults.values(), ({ cause }) => cause);
    if (causes.length > 0) return { status: "failed", causes };
    if (this.progress) return { status: "waiting", words: `Reading ${this.progress.name}…` };

    const { ledger, notices = [] } = this.usage ?? {};
    const input = { ...question, now: question.until ?? Date.now(), records: () => ledger ?? [] };
    // With a file still to come, this finds any fault in those that are here.
    const found = await survey({ ...input, lineages: this.lineages ? this.lineages.value : [] });
    const hasKey = found.standings.some(({ entry }) => entry.orphan);
    const missing = !ledger ? "records" : hasKey && !this.lineages && "lineages";
    if (missing && !found.failure) return { status: "waiting", words: NEEDS[missing] };
    return { status: "counted", survey: missing ? { ...found, standings: [] } : found, notices };
  }

  /** Loads run one after another, so the last that was asked for is the one that stays. */
  #load(kind: Kind | "unknown", name: string, read: (onProgress: OnProgress) => Promise<void>) {
    const onProgress = (share: number) => {
      this.progress = { name, share };
      this.onChange();
    };
    this.#queue = this.#queue.then(async () => {
      // A file that was taken for another kind while it was broken leaves no error behind.
      for (const [other, fault] of this.faults) {
        if (other === kind || other === "unknown" || fault.name === name) this.faults.delete(other);
      }
      this.progress = { name, share: 0 };
      await this.recount();
      await read(onProgress).catch(({ message }) =>
        this.faults.set(kind, { name, cause: message }),
      );
      this.progress = undefined;
      await this.recount();
    });
  }

  async #takeOrganization(file: JsonFile<Settings>): Promise<void> {
    const empty = { lineages: [], now: Date.now(), timeZone: "UTC", records: () => [] };
    const { failure } = await survey({ ...empty, settings: file.value });
    const { areUnsaved } = this.edits;
    // A broken quota can be mended here, but is not worth anyone's edits.
    if (failure && (areUnsaved || !hasCards(file.value)))
      throw new Error(this.describe(failure, file));
    const question = `Open ${file.name}, and lose the edits that you have not downloaded?`;
    if (areUnsaved && !confirm(question)) return;
    this.#replaceOrganization(file);
    // Sample usage would show every real quota at zero.
    if (this.isSample("records")) this.usage = undefined;
    const wanted = this.#refused?.dependsOnDocument ? this.#refused : this.usage;
    if (wanted?.dependsOnDocument) this.openUsage(wanted);
  }

  /** The user's usage must not count against the sample's quotas. Those that they added stay. */
  async #leaveSample(): Promise<void> {
    const own = this.edits.list.filter(
      ({ draft: { from } }) => !from || !findQuota(sample.settings, from.scope, from.id),
    );
    this.#replaceOrganization(NEW_ORGANIZATION);
    await this.edits.replay(own, this.lineages?.value);
  }

  #replaceOrganization(file: JsonFile<Settings>): void {
    this.edits = new Edits(file);
    this.opened++;
    if (this.isSample("lineages")) this.lineages = undefined;
  }
}

function hasCards(settings: Settings): boolean {
  return attempt(() => Array.isArray(quotasOf(settings)), false);
}
