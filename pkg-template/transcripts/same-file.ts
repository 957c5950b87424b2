import { statSync } from "node:fs";

/** Whether both paths lead to one file that exists, through whatever links. */
export function isSameFile(first: string, second: string): boolean {
  const [a, b] = [first, second].map((path) =>
    statSync(path, { bigint: true, throwIfNoEntry: false }),
  );
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}
