// The transcripts in a folder. Whatever may hide one is an error, and is never passed over.

import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { extname, join, sep } from "node:path";
import { CONFIG, isTranscriptName, PROJECTS } from "../files/transcript-paths.js";
import { QuotaError } from "../input/error.js";

export interface Transcript {
  path: string;
  /** The name of its folder in `projects`. */
  project: string;
  size: number;
  modified: number;
  /** Changes whenever the file does, even if its modification time is set back. */
  stamp: number;
  inode: number;
}

/** Organization, account, perhaps `agent`, session, and one to spare. */
const SESSION_DEPTH = 5;

export function brokenLink(path: string): QuotaError {
  const problem =
    "is a link whose target is gone, and may hide usage. Restore that, or remove the link";
  return new QuotaError("bad-file", path, problem);
}

export function walkProjects(root: string): Transcript[] {
  const found: Transcript[] = [];
  const walked = [realpathSync.native(root) + sep];

  function walk(folder: string, project: string | undefined): void {
    for (const entry of entriesOf(folder)) {
      const path = folder + sep + entry.name;
      if (entry.isDirectory() || (entry.isSymbolicLink() && leadsToNewFolder(path, project))) {
        walk(path, project ?? entry.name);
      } else if (isTranscriptName(entry.name)) {
        const stats = statSync(path, { throwIfNoEntry: false });
        if (!stats?.isFile()) continue;
        const { size, mtimeMs: modified, ctimeMs, ino: inode } = stats;
        const stamp = Math.round(ctimeMs * 1000 + modified) + size;
        found.push({ path, project: project ?? "", size, modified, stamp, inode });
      }
    }
  }

  function leadsToNewFolder(link: string, project: string | undefined): boolean {
    let target: string;
    try {
      target = realpathSync.native(link) + sep;
    } catch (thrown) {
      const { code } = thrown as NodeJS.ErrnoException;
      const isOtherFile = project !== undefined && extname(link) !== "" && !isTranscriptName(link);
      if (code === "ELOOP" || isOtherFile) return false;
      throw code === "ENOENT" ? brokenLink(link) : thrown;
    }
    // A link to a folder above `projects` would bring in all else that is there.
    const isLoop = walked.some((seen) => target.startsWith(seen)) || walked[0]?.startsWith(target);
    if (isLoop || !statSync(link).isDirectory()) return false;
    walked.push(target);
    return true;
  }

  walk(root, undefined);
  return found;
}

/** A session's other folders hold the user's own files, which are left alone. */
export function walkSessions(folder: string, depth = 0): Transcript[] {
  const entries = entriesOf(folder);
  const projects = join(folder, CONFIG, PROJECTS);
  if (entries.some(({ name }) => name === CONFIG) && existsSync(projects)) {
    return walkProjects(projects);
  }
  return entries
    .filter((entry) => entry.isDirectory() && depth < SESSION_DEPTH)
    .flatMap(({ name }) => walkSessions(join(folder, name), depth + 1));
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (thrown) {
    // Claude Code deletes old sessions as it starts.
    if ((thrown as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw thrown;
  }
}
