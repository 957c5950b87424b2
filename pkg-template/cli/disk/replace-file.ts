// Gives a file new content all at once, or leaves it as it was.

import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";

/** Where `path` leads, even if its last link leads to a file that is not there yet. */
export function followLinks(path: string): string {
  if (fs.statSync(path, { throwIfNoEntry: false })) return fs.realpathSync.native(path);
  const folder = fs.realpathSync.native(dirname(path));
  const file = join(folder, basename(path));
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  const link = fs.readlinkSync(file);
  return followLinks(isAbsolute(link) ? link : folder + sep + link);
}

/** A hidden file of this program's own, beside `file`. */
export const beside = (file: string, role: string): string =>
  join(dirname(file), `.${basename(file)}.daily-quota-${role}`);

/**
 * The caller holds the file's lock. `confirm` runs when only the last step is left, and may throw.
 * write-file-atomic would take a short write for a whole one.
 */
export function replaceFile(file: string, content: Uint8Array, confirm: () => void): void {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  const draft = beside(file, "draft");
  fs.rmSync(draft, { force: true });
  try {
    fs.writeFileSync(draft, content, { flag: "wx", mode: stats ? 0o600 : 0o666, flush: true });
    if (stats) copyAccess(stats, draft);
    confirm();
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function copyAccess({ uid, gid, mode }: fs.Stats, draft: string): void {
  // Only root may give a file away, but any member of its group may keep the group.
  for (const owner of [-1, uid]) {
    try {
      fs.chownSync(draft, owner, gid);
    } catch (thrown) {
      if (!["EPERM", "EINVAL"].includes((thrown as { code: string }).code)) throw thrown;
    }
  }
  fs.chmodSync(draft, mode);
}
