// What the hook has done once already. A mark is an empty file, which only one process can create.

import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "../../transcripts/own-folders.js";

const folder = () => join(stateFolder(), "marks-1");

function pathOf(topic: unknown[]): string {
  // Most runs need no mark, and loading this takes some milliseconds.
  const { hash } = process.getBuiltinModule("node:crypto");
  return join(folder(), hash("sha256", JSON.stringify(topic)).slice(0, 32));
}

export const isMarked = (topic: unknown[]): boolean => existsSync(pathOf(topic));

/** Whether this call made the mark, or undefined if marks cannot be kept. */
export function mark(topic: unknown[]): boolean | undefined {
  try {
    mkdirSync(folder(), { recursive: true });
    writeFileSync(pathOf(topic), "", { flag: "wx" });
  } catch {
    return isMarked(topic) ? false : undefined;
  }
  sweep();
  return true;
}

/** Twice the longest window. */
const KEPT_MS = 62 * 86_400_000;

function sweep(): void {
  for (const name of readdirSync(folder())) {
    const path = join(folder(), name);
    const made = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (made < Date.now() - KEPT_MS) rmSync(path, { force: true });
  }
}
