// The organization file and the lineages, as they were at the last look.

import { lstatSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve, sep } from "node:path";
import { PLUGIN } from "../../document/enforcement.js";
import { levelsOf, needsLineages } from "../../document/levels.js";
import { decode, encodingOf } from "../../files/encoding.js";
import { type JsonFile, readJsonFile } from "../../files/json-file.js";
import { answerOf } from "../../survey/sift.js";
import type { Lineages, Settings } from "../../types.js";
import { changeJsonFile } from "../disk/change-json-file.js";
import { fileError } from "../disk/file-error.js";
import { expandHome } from "../disk/home.js";
import { revisionOf } from "../disk/revision.js";
import { FIRST_USER_SETTINGS } from "../sources/defaults.js";
import { Inputs, type Options } from "../sources/inputs.js";
import type { FileText } from "./wire.js";

export type Stored<T> = JsonFile<T> & FileText & { bytes: Uint8Array };

export class Documents {
  readonly #options: Options;
  /** What a file that does not exist yet starts as. */
  readonly #first: Settings;
  #organization: Stored<Settings> | undefined;
  #lineages: Stored<Lineages> | undefined;

  constructor(options: Options) {
    const { account, claudeCode } = options;
    const named = account === undefined ? {} : { launch: { account: { name: account } } };
    const plain = { plugins: { "limit-check": [PLUGIN] } };
    this.#options = options;
    this.#first = { ...(claudeCode ? FIRST_USER_SETTINGS : plain), ...named };
  }

  get organization(): Stored<Settings> {
    if (!this.#organization) this.reread();
    return this.#organization as Stored<Settings>;
  }

  /** Throws, as every command does, if these settings need lineages and none were named. */
  lineagesFor(settings: Settings): Lineages | undefined {
    if (!answerOf(() => needsLineages(levelsOf(settings)))) return undefined;
    return this.#lineages ? this.#lineages.value : new Inputs(this.#options).lineages();
  }

  reread(): { organization: FileText; lineages: FileText | null } {
    const { org, lineages } = this.#options;
    this.#organization = read(org, this.#organization, this.#first);
    this.#lineages = lineages === undefined ? undefined : read(lineages, this.#lineages);
    return {
      organization: textOf(this.#organization),
      lineages: this.#lineages ? textOf(this.#lineages) : null,
    };
  }

  async save(text: string, revision: string): Promise<FileText> {
    const { org } = this.#options;
    const { value } = readJsonFile<Settings>(org, Buffer.from(text));
    levelsOf(value);
    // Without a revision, the writer would take whatever the file holds by now.
    await changeJsonFile(org, () => value, { revision: String(revision), first: this.#first });
    return textOf(read(org, undefined));
  }
}

const textOf = ({ name, revision, text }: FileText): FileText => ({ name, revision, text });

function read<T>(path: string, earlier: Stored<T> | undefined, first?: T): Stored<T> {
  const [file, home] = [resolve(expandHome(path)), homedir() + sep];
  const name = file.startsWith(home) ? `~${sep}${file.slice(home.length)}` : file;
  try {
    const isNew = first !== undefined && !lstatSync(file, { throwIfNoEntry: false });
    const bytes = isNew ? Buffer.from(`${JSON.stringify(first, null, 2)}\n`) : readFileSync(file);
    const revision = isNew ? "none" : revisionOf(bytes);
    if (earlier?.revision === revision) return earlier;
    const json = readJsonFile<T>(name, bytes);
    return { ...json, bytes, revision, text: decode(name, bytes, encodingOf(bytes)) };
  } catch (thrown) {
    throw fileError(name, thrown);
  }
}
