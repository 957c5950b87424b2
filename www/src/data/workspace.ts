// All that the page holds: the files that are open, the edits to them, and what went wrong.

import type { Ledger, Lineages, QuotaError, Settings } from "daily-quota";
import { type JsonFile, readJsonFile } from "daily-quota/files";
import { locate, quotasOf } from "daily-quota/host";
import type { Prices } from "daily-quota/usage";
import { type Standing, standingsOf, type Usage } from "./quotas.js";
import * as reading from "./reading.js";
import * as sample from "./sample.js";

type Kind = reading.Kind;

interface Records {
  name: string;
  ledger: Ledger;
  /** Transcripts name no account, so they are read again for a document with another. */
  folder?: reading.Nested[];
}

/** Counts are given only when every input can be vouched for. */
export type Count =
  | { status: "ok"; standings: Standing[] }
  | { status: "failed"; causes: string[] }
  | { status: "waiting"; needs: "reading" | "records" | "lineages" };

const fileOf = <T>(name: string, value: T) =>
  readJsonFile<T>(name, new TextEncoder().encode(`${JSON.stringify(value, null, 2)}\n`));

const SAMPLE_ORGANIZATION = fileOf("organization.json", sample.settings);
const SAMPLE_LINEAGES = fileOf<Lineages>("lineages.json", sample.lineages);
const NEW_ORGANIZATION = fileOf<Settings>("organization.json", {
  plugins: { "limit-check": ["daily-quota"] },
  launch: { account: { name: "claude-code" } },
});

export class Workspace {
  organization = SAMPLE_ORGANIZATION;
  /** The document with the edits in it. */
  settings = SAMPLE_ORGANIZATION.value;
  lineages: JsonFile<Lineages> | undefined = SAMPLE_LINEAGES;
  records: Records | undefined;
  /** The moment being previewed, or undefined for the present. */
  moment: number | undefined;
  /** Why the last file of a kind was not taken. */
  readonly faults = new Map<Kind, string>();
  progress: { name: string; share: number } | undefined;

  #sampleRecords: Records | undefined;
  #saved = this.settings;
  #queue = Promise.resolve();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    setInterval(onChange, 30_000);
  }

  get hasUnsavedEdits(): boolean {
    return this.settings !== this.#saved;
  }

  isSample(kind: Kind): boolean {
    const samples: unknown[] = [SAMPLE_ORGANIZATION, SAMPLE_LINEAGES, this.#sampleRecords];
    return this[kind] !== undefined && samples.includes(this[kind]);
  }

  /** Undefined while a count might be stale or low. */
  get usage(): Usage | undefined {
    if (!this.records || this.faults.size > 0 || this.progress) return undefined;
    const { ledger: records } = this.records;
    const lineages = this.lineages?.value;
    return { records, lineages, now: this.moment ?? Date.now(), until: this.moment };
  }

  count(): Count {
    if (this.faults.size > 0) return { status: "failed", causes: [...this.faults.values()] };
    if (this.progress) return { status: "waiting", needs: "reading" };
    try {
      const usage = { records: [], now: Date.now(), ...this.usage };
      // With a file still to come, this finds any fault in those that are here.
      const lineages = this.lineages ? this.lineages.value : [];
      const standings = standingsOf(this.settings, { ...usage, lineages });
      if (!this.records) return { status: "waiting", needs: "records" };
      const needsLineages = !this.lineages && quotasOf(this.settings).some(isKeyQuota);
      return needsLineages ? { status: "waiting", needs: "lineages" } : { status: "ok", standings };
    } catch (error) {
      return { status: "failed", causes: [this.#locate(error)] };
    }
  }

  showSample(): void {
    this.#sampleRecords = { name: "records.jsonl", ledger: sample.sampleLedger(Date.now()) };
    this.records = this.#sampleRecords;
    this.#onChange();
  }

  edit(settings: Settings): void {
    this.settings = settings;
    this.#onChange();
  }

  discardEdits(): void {
    this.edit(this.#saved);
  }

  /** The organization file with the edits in it, and all else as it was. */
  save(): File {
    const file = new File([this.organization.rewriteBytes(this.settings)], this.organization.name);
    this.#saved = this.settings;
    this.#onChange();
    return file;
  }

  preview(moment: number | undefined): void {
    this.moment = moment;
    this.#onChange();
  }

  /** Goes back to what was open before the files that failed. */
  dismissFaults(): void {
    this.faults.clear();
    this.#onChange();
  }

  open(kind: Kind, file: File): void {
    const { name } = file;
    this.#load(kind, name, async (onProgress) => {
      if (kind === "organization") this.#takeOrganization(await reading.readJson(file));
      else if (kind === "lineages") this.lineages = await reading.readJson(file);
      else this.#takeRecords({ name, ledger: await reading.readRecordFile(file, onProgress) });
    });
  }

  openFolder(folder: reading.Nested[] | Promise<reading.Nested[]>): void {
    const name = "Claude Code transcripts";
    this.#load("records", name, async (onProgress) => {
      const settings = this.#isUntouchedSample() ? NEW_ORGANIZATION.value : this.settings;
      const account = settings.launch?.account?.name;
      if (!account)
        throw new Error("Transcripts need launch.account.name in the organization file.");
      const options = { account, prices: settings.launch?.limits?.prices as Prices | undefined };
      const ledger = await reading.readClaudeFolder(await folder, options, onProgress);
      this.#takeRecords({ name: `${name} of ${account}`, ledger, folder: await folder });
    });
  }

  /** Loads run one after another, so the last that was asked for is the one that stays. */
  #load(kind: Kind, name: string, read: (onProgress: reading.OnProgress) => Promise<void>): void {
    const show = (share: number | undefined) => {
      this.progress = share === undefined ? undefined : { name, share };
      this.#onChange();
    };
    this.#queue = this.#queue.then(async () => {
      this.faults.delete(kind);
      show(0);
      await read(show).catch((error) => this.faults.set(kind, error.message));
      show(undefined);
    });
  }

  #takeOrganization(file: JsonFile<Settings>): void {
    try {
      standingsOf(file.value, { records: [], lineages: [], now: Date.now() });
    } catch (error) {
      // A broken quota can be mended here, but is not worth anyone's edits.
      const canBeMended = (error as QuotaError).code !== "bad-settings" && !this.hasUnsavedEdits;
      if (!canBeMended) throw new Error(this.#locate(error, file));
    }
    const question = `Open ${file.name}, and lose the edits that you have not downloaded?`;
    if (this.hasUnsavedEdits && !confirm(question)) return;
    this.#replaceOrganization(file);
    // Sample usage would show every real quota at zero.
    if (this.isSample("records")) this.records = undefined;
    if (this.records?.folder) {
      this.openFolder(this.records.folder);
      this.records.ledger.dispose();
      this.records = undefined;
    }
  }

  #takeRecords(records: Records): void {
    this.records?.ledger.dispose();
    this.records = records;
    if (this.#isUntouchedSample()) this.#replaceOrganization(NEW_ORGANIZATION);
  }

  #replaceOrganization(file: JsonFile<Settings>): void {
    this.organization = file;
    this.settings = file.value;
    this.#saved = file.value;
    if (this.isSample("lineages")) this.lineages = undefined;
  }

  #isUntouchedSample(): boolean {
    return this.settings === SAMPLE_ORGANIZATION.value;
  }

  #locate(error: unknown, organization = this.organization): string {
    return (locate(error, { organization, lineages: this.lineages }) as Error).message;
  }
}

const isKeyQuota = ({ scope }: { scope: string }) => scope === "key";
