import { getSystemErrorMap } from "node:util";
import { QuotaError } from "../../input/error.js";

/** Node's own message does not always name the file. */
export function fileError(path: string, thrown: unknown): unknown {
  const { errno, path: named = path } = thrown as NodeJS.ErrnoException;
  const cause = getSystemErrorMap().get(errno ?? 0)?.[1];
  if (!cause) return thrown;
  return new QuotaError("bad-file", named, `cannot be used: ${cause}`, { cause: thrown });
}
