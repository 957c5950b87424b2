// The workspace of `daily-quota settings`. Its server counts, and writes the file.

import type { Lineages, Settings } from "daily-quota";
import { readJsonFile } from "daily-quota/files";
import { findQuota } from "daily-quota/host";
import type { Named } from "daily-quota/survey";
import type { Calls, Failure, Files, FileText } from "../../../pkg/esm/cli/settings/wire.js";
import { Edits } from "./edits.js";
import { foresee } from "./foresee.js";
import { type Count, type Counted, failed, type Question, Workspace } from "./workspace.js";

const PAUSE_MS = 2000;
/** A count that has not been renewed for this long is taken off the page. */
const STALE_MS = 8000;
const GAP_MS = 250;
const SAVE_MS = 20_000;

const GONE = "The server cannot be reached. Run daily-quota settings again, and open its new URL.";

async function call<Name extends keyof Calls>(
  name: Name,
  argument: Parameters<Calls[Name]>[0],
  signal: AbortSignal | null = null,
): Promise<Awaited<ReturnType<Calls[Name]>>> {
  const request = { method: "POST", body: JSON.stringify(argument), signal };
  const response = await fetch(name, request).catch(() => undefined);
  const body = await response?.json().catch(() => undefined);
  if (body === undefined) throw new Error(GONE);
  if (response?.ok) return body;
  throw Object.assign(new Error(), body as Failure);
}

const pause = (millis: number) => new Promise((resume) => setTimeout(resume, millis));

const parse = <T>({ name, text }: FileText) =>
  readJsonFile<T>(name, new TextEncoder().encode(text));

export class ServedWorkspace extends Workspace {
  edits = new Edits(parse<Settings>({ name: "", revision: "", text: "{}" }));
  /** The files as the server last saw them. */
  files: Files | undefined;
  /** The revision that the edits were made to. */
  revision: string | undefined;
  isSaving = false;
  saveFault: string | undefined;

  /** Goes up at each save, since a look at the files that began before it is out of date. */
  #saves = 0;
  #filesFault: Error | undefined;
  #staleAt = Infinity;
  #previewedAt = 0;
  /** The last that the server gave. */
  #preview: { count: Counted; until: number | undefined; at: number } | undefined;

  /** The file has changed under edits that are not saved. */
  get isBehind(): boolean {
    return this.revision !== this.files?.organization.revision;
  }

  async follow(): Promise<never> {
    setInterval(() => this.#dropIfStale(), 1000);
    document.addEventListener("visibilitychange", () => this.#dropIfStale());
    for (;;) {
      await this.#refresh();
      await pause(PAUSE_MS);
      // A keystroke's preview would wait behind the count, so that waits for a gap in the typing.
      const latest = Date.now() + PAUSE_MS;
      while (Date.now() < Math.min(this.#previewedAt + GAP_MS, latest)) await pause(GAP_MS);
      while (document.hidden) {
        await new Promise((resume) => addEventListener("visibilitychange", resume, { once: true }));
      }
    }
  }

  async save(): Promise<void> {
    const { edits, revision = "" } = this;
    if (this.isSaving || !edits.areUnsaved) return;
    [this.isSaving, this.saveFault] = [true, undefined];
    this.onChange();
    try {
      const text = edits.file.rewrite(edits.settings);
      const organization = await call("save", { revision, text }, AbortSignal.timeout(SAVE_MS));
      this.files = this.files && { ...this.files, organization };
      this.#open(organization);
    } catch (error) {
      const { code, message } = error as Failure;
      if (code !== "stale-revision") this.saveFault = message;
    }
    this.#saves++;
    this.isSaving = false;
    await this.#refresh();
  }

  /** Makes the edits again on the file as it is now. */
  async catchUp(): Promise<void> {
    const { organization } = this.files as Files;
    const edits = new Edits(parse(organization));
    await edits.replay(this.edits.list, this.lineages?.value);
    await this.change(() => this.#open(organization, edits));
  }

  override async foresee(settings: Settings, { scope, id }: Named): Promise<Count | undefined> {
    const { count, until, at = 0 } = this.#preview ?? {};
    const isRecent = until === this.moment && Date.now() < at + STALE_MS;
    const [known, quota] = [count?.survey.standings[0], findQuota(settings, scope, id)];
    if (!count || !known || !quota || !isRecent || this.count.status !== "counted")
      return undefined;
    const terms = { lineages: this.lineages?.value, now: until ?? Date.now() };
    const standing = await foresee(known, quota, terms);
    return standing && { ...count, survey: { ...count.survey, standings: [standing] } };
  }

  protected async answer(question: Question): Promise<Count> {
    if (this.#filesFault) throw this.#filesFault;
    if (question.only) this.#previewedAt = Date.now();
    const count = { status: "counted", ...(await call("count", question)) } as const;
    if (question.only) this.#preview = { count, until: question.until, at: Date.now() };
    return count;
  }

  protected override show(count: Count): void {
    this.#staleAt = count.status === "counted" ? Date.now() + STALE_MS : Infinity;
    super.show(count);
  }

  async #refresh(): Promise<void> {
    const saves = this.#saves;
    try {
      const known = [this.files?.organization, this.files?.lineages];
      const files = await call("files", { revisions: known.flatMap((it) => it?.revision ?? []) });
      if (saves !== this.#saves || this.isSaving) return;
      this.#filesFault = undefined;
      if (files) this.#take(files);
      if (this.files && this.isBehind && !this.edits.areUnsaved)
        this.#open(this.files.organization);
      await this.recount();
    } catch (error) {
      this.#filesFault = error as Error;
      this.show(failed(error as Error));
    }
  }

  #take(files: Files): void {
    if (!this.files) this.moment = files.moment ?? undefined;
    this.files = files;
    this.lineages = files.lineages ? parse<Lineages>(files.lineages) : undefined;
  }

  #open(organization: FileText, edits = new Edits(parse(organization))): void {
    this.edits = edits;
    this.revision = organization.revision;
  }

  #dropIfStale(): void {
    if (Date.now() < this.#staleAt) return;
    this.show({ status: "waiting", words: "The counts are out of date. Waiting for the server…" });
  }
}
