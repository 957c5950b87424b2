// Changes the organization file: one writer at a time, and all at once.

import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { lock } from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";
import { levelsOf } from "../document/levels.js";
import { readJsonFile } from "../files/json-file.js";
import { QuotaError } from "../input/error.js";
import type { Settings } from "../types.js";
import { fileError } from "./file-error.js";
import { Inputs, type Options } from "./inputs.js";
import { revisionOf } from "./revision.js";

export interface EditOptions extends Options {
  revision?: string;
}

/** A killed writer's lock is taken over after `stale` ms. A live one is waited for, up to 30 s. */
const LOCKING = {
  realpath: false,
  stale: 4000,
  retries: { retries: 400, factor: 1, minTimeout: 50, maxTimeout: 100, randomize: true },
};

/** Gives the new revision. `first` is the document to start from if there is no file yet. */
export async function editOrganization(
  options: EditOptions,
  edit: (inputs: Inputs) => Promise<Settings>,
  first?: Settings,
): Promise<string> {
  const { org } = options;
  let release: (() => Promise<void>) | undefined;
  try {
    if (first) mkdirSync(dirname(org), { recursive: true });
    release = await lock(first && !existsSync(org) ? org : realpathSync(org), LOCKING);
    return await editLocked(options, edit, first);
  } catch (thrown) {
    throw fileError(org, thrown);
  } finally {
    await release?.();
  }
}

async function editLocked(
  options: EditOptions,
  edit: (inputs: Inputs) => Promise<Settings>,
  first: Settings | undefined,
): Promise<string> {
  const { org } = options;
  const stored = () => (existsSync(org) ? readFileSync(org) : undefined);
  const assertRevision = (content: Uint8Array | undefined, expected: string) => {
    const revision = content ? revisionOf(content) : "none";
    if (revision === expected) return;
    const problem = `is at revision ${revision}, expected ${expected}. Nothing was written`;
    throw new QuotaError("stale-revision", org, problem);
  };

  const before = stored();
  if (options.revision !== undefined) assertRevision(before, options.revision);
  const bytes = before ?? Buffer.from(`${JSON.stringify(first, null, 2)}\n`);
  const file = readJsonFile<Settings>(org, bytes);
  const inputs = new Inputs(options, { ...file, bytes });
  inputs.located(() => levelsOf(file.value));
  const text = file.rewrite(await edit(inputs));

  // A text editor takes no lock.
  assertRevision(stored(), before ? revisionOf(before) : "none");
  await writeFileAtomic(org, text);
  return revisionOf(text);
}
