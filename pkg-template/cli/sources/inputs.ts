// The files that a command names, each read once and only when it is needed.

import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { type Enforcement, enforcementOf } from "../../document/enforcement.js";
import { hasQuotaOn, levelsOf, needsLineages, needsOwners } from "../../document/levels.js";
import { locate } from "../../document/locate.js";
import { type JsonFile, readJsonFile } from "../../files/json-file.js";
import { type RecordOptions, readRecords } from "../../files/records.js";
import * as plugin from "../../index.js";
import { QuotaError } from "../../input/error.js";
import { unexpected } from "../../input/given.js";
import type { Input, Ledger, Lineages, Moment, Settings } from "../../types.js";
import { fileError } from "../disk/file-error.js";
import { expandHome } from "../disk/home.js";
import { printError, withProgress } from "../output/terminal.js";
import { type ClaudeCodeUsage, claudeCodeUsage, type SourceOptions } from "./claude-code.js";
import { isUserFile } from "./defaults.js";

export interface Options {
  org: string;
  lineages?: string;
  now?: string | undefined;
  account?: string;
  records?: string;
  claudeCode?: string | true;
  sqlite?: string;
  redis?: string;
  name?: string;
  json?: true;
}

/** How to read Claude Code's transcripts. */
export interface Reading extends Pick<SourceOptions, "decides" | "transcript"> {
  /** For a hook or a status line: it prints nothing, and may come before the first transcript. */
  isInClaudeCode?: boolean;
  /** It prints nothing, and the caller shows the notices. */
  isQuiet?: boolean;
}

export const NOT_ENFORCED =
  "The quotas are not enforced. Run `daily-quota enable` to enforce them.";

export type Organization = JsonFile<Settings> & { bytes: Uint8Array };

function readJson<T>(path: string): JsonFile<T> & { bytes: Uint8Array } {
  try {
    const bytes = readFileSync(expandHome(path));
    return { ...readJsonFile<T>(path, bytes), bytes };
  } catch (thrown) {
    throw fileError(path, thrown);
  }
}

export class Inputs {
  readonly now: Moment;
  /** With `--now`, later records are left out. */
  readonly until: Moment | undefined;
  /** What `records` last found in Claude Code's transcripts. */
  transcripts: ClaudeCodeUsage | undefined;
  readonly #options: Options;
  #organization: Organization | undefined;
  #lineages: JsonFile<Lineages> | undefined;

  constructor(options: Options, organization?: Organization) {
    this.#options = options;
    this.#organization = organization;
    this.until = options.now;
    this.now = options.now ?? Date.now();
  }

  get organization(): Organization {
    this.#organization ??= readJson(this.#options.org);
    return this.#organization;
  }

  lineages(): Lineages {
    const path = this.#options.lineages;
    if (path === undefined) {
      throw new QuotaError("bad-lineages", "--lineages", "is missing, and key quotas need it");
    }
    this.#lineages ??= readJson(path);
    return this.#lineages.value;
  }

  /** What a question takes, but for the records. */
  question(): Omit<Input, "records"> {
    const settings = this.organization.value;
    const hasKeyQuota = this.located(() => needsLineages(levelsOf(settings)));
    const lineages = hasKeyQuota ? this.lineages() : undefined;
    return { settings, lineages, now: this.now, until: this.until, strict: true };
  }

  /** The records of every source, whole for at least the last `days` days. */
  async records(days: number, reading: Reading = {}): Promise<Input["records"]> {
    const { records, claudeCode, sqlite, redis, name } = this.#options;
    const isInStore = (sqlite ?? redis ?? name) !== undefined;
    if (records === undefined && claudeCode === undefined && !isInStore) {
      const problem = "is missing, expected --records FILE, --claude-code, --sqlite or --redis";
      throw new QuotaError("bad-records", "a source of records", problem);
    }
    // Asking first finds a bad quota before a long read, and not after it.
    const question = this.question();
    this.located(() =>
      (days === 1 ? plugin.report : plugin.history)({
        ...question,
        records: [],
        days,
        strict: false,
      }),
    );

    if (isInStore) return (await import("./shared-usage.js")).storedUsage(this.#options);
    const mayLackOwners = !needsOwners(levelsOf(question.settings));
    const ledger =
      records === undefined ? undefined : await readRecordFile(records, { mayLackOwners });
    if (claudeCode === undefined) return ledger as Ledger;
    const { isInClaudeCode, isQuiet = isInClaudeCode } = reading;
    const source = {
      ...reading,
      account: this.claudeCodeAccount(),
      folder: claudeCode,
      question: { ...question, strict: false },
      days,
      // The user's own file is often written before Claude Code first runs, as in a new container.
      mayBeEmpty: isInClaudeCode || isUserFile(this.#options.org),
    };
    this.transcripts = await (isQuiet
      ? claudeCodeUsage(source)
      : withProgress((onProgress) => claudeCodeUsage({ ...source, onProgress })));
    if (!isQuiet) for (const { message } of this.transcripts.notices) printError(message);
    ledger?.append(this.transcripts.records);
    return ledger ?? this.transcripts.records;
  }

  /** Whom Claude Code's usage is given to. Where no account has a quota, any name will do. */
  claudeCodeAccount(): string {
    const settings = this.organization.value;
    const isNamed = (this.#options.account ?? settings.launch?.account?.name) !== undefined;
    return isNamed || hasQuotaOn("account", levelsOf(settings)) ? this.account() : "claude-code";
  }

  /** Runs `work`, which reads no file, and puts a JSON file's name and line on its error. */
  located<T>(work: () => T): T {
    try {
      return work();
    } catch (thrown) {
      throw locate(thrown, { organization: this.#organization, lineages: this.#lineages });
    }
  }

  /** Whether a version of the organization file enforces its quotas. */
  isEnabled(settings = this.organization.value): boolean {
    return this.enforcement(settings) === "enabled";
  }

  enforcement(settings = this.organization.value): Enforcement {
    return this.located(() => enforcementOf(settings));
  }

  /** `--account`, or else the document's own. */
  account(): string {
    const name = this.#options.account ?? this.organization.value?.launch?.account?.name;
    if (typeof name === "string") return name;
    const expected = `--account NAME, or launch.account.name in ${this.#options.org}`;
    throw unexpected("unknown-account", "the account", name, expected);
  }
}

async function readRecordFile(path: string, options: RecordOptions): Promise<Ledger> {
  const isPiped = path === "-";
  const name = isPiped ? "stdin" : path;
  async function* chunks(onProgress: (bytes: number) => void) {
    let bytes = 0;
    for await (const chunk of isPiped ? process.stdin : piecesOf(expandHome(path))) {
      bytes += chunk.length;
      onProgress(bytes);
      yield chunk;
    }
  }
  try {
    return await withProgress((onProgress) =>
      readRecords({ name, chunks: chunks(onProgress) }, options),
    );
  } catch (thrown) {
    throw fileError(name, thrown);
  }
}

/** Each piece is in the same buffer. A read stream would add a tenth to a short run, to load. */
function* piecesOf(path: string): Generator<Uint8Array> {
  const [file, buffer] = [openSync(path, "r"), Buffer.allocUnsafe(1 << 20)];
  try {
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
      yield buffer.subarray(0, size);
    }
  } finally {
    closeSync(file);
  }
}
