// What `install` added to each of Claude Code's settings files, so that `uninstall` takes no more.

import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile } from "../../files/json-file.js";
import { isPlain, unexpected } from "../../input/given.js";
import { configFolder } from "../../transcripts/own-folders.js";
import { changeJsonFile } from "../disk/change-json-file.js";
import type { Added } from "./merge.js";

export interface Receipt extends Added {
  /** There was no settings file. */
  isCreated: boolean;
}

interface Stored {
  version: 1;
  settings: Record<string, Receipt>;
}

const EMPTY: Stored = { version: 1, settings: {} };

const path = () => join(configFolder(), "installed.json");

/** By the settings file's path. */
export function receipts(): Stored["settings"] {
  if (!existsSync(path())) return {};
  const { value } = readJsonFile<Stored | null>(path(), readFileSync(path()));
  const isWhole = (it: Receipt | null) => Array.isArray(it?.rules) && Array.isArray(it.levels);
  if (
    value?.version === 1 &&
    isPlain(value.settings) &&
    Object.values(value.settings).every(isWhole)
  ) {
    return value.settings;
  }
  throw unexpected("bad-file", path(), value, "version 1 of what install writes. Delete it");
}

export async function keepReceipt(file: string, receipt: Receipt | undefined): Promise<void> {
  const change = ({ value }: { value: Stored }): Stored => {
    const { [file]: _, ...others } = value.settings;
    return { ...value, settings: receipt ? { ...value.settings, [file]: receipt } : others };
  };
  await changeJsonFile(path(), change, { first: EMPTY });
  if (Object.keys(receipts()).length === 0) rmSync(path(), { force: true });
}
