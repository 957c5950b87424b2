// The organization file, and the edits to it that are not saved yet.

import type { Lineages, Settings } from "daily-quota";
import type { JsonFile } from "daily-quota/files";
import { type Documents, type Edit, write } from "./write.js";

interface Version {
  settings: Settings;
  /** What leads to it from the saved document. */
  edits: Edit[];
}

export class Edits {
  readonly file: JsonFile<Settings>;
  /** Edits that could not be made again on this file, and why. */
  dropped: { edit: Edit; cause: string }[] = [];

  #saved: Version;
  /** Each change to the page's document, a discard too, adds one. */
  #versions: Version[] = [];

  constructor(file: JsonFile<Settings>) {
    this.file = file;
    this.#saved = { settings: file.value, edits: [] };
  }

  get settings(): Settings {
    return this.#current.settings;
  }

  get list(): Edit[] {
    return this.#current.edits;
  }

  get areUnsaved(): boolean {
    return this.#current !== this.#saved;
  }

  get canUndo(): boolean {
    return this.#versions.length > 0;
  }

  documents(lineages: Lineages | undefined): Documents {
    return { settings: this.settings, saved: this.#saved.settings, lineages };
  }

  /** Takes the document that an edit gave. */
  take(edit: Edit, settings: Settings): void {
    const text = this.file.rewrite(settings);
    if (text === this.file.rewrite(this.settings)) return;
    const isSaved = text === this.file.rewrite(this.#saved.settings);
    this.#versions.push(isSaved ? this.#saved : { settings, edits: [...this.list, edit] });
  }

  discard(): void {
    this.#versions.push(this.#saved);
  }

  undo(): void {
    this.#versions.pop();
  }

  markSaved(): void {
    this.#saved = { settings: this.settings, edits: [] };
    this.#versions = [];
  }

  /** Makes edits that were made to another file. */
  async replay(edits: Edit[], lineages: Lineages | undefined): Promise<this> {
    for (const edit of edits) {
      try {
        this.take(edit, await write(edit, this.documents(lineages)));
      } catch (error) {
        this.dropped.push({ edit, cause: (error as Error).message });
      }
    }
    return this;
  }

  get #current(): Version {
    return this.#versions.at(-1) ?? this.#saved;
  }
}
