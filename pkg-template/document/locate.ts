import { QuotaError } from "../input/error.js";

interface File {
  readonly name: string;
  lineOf(path: string): number;
}

/** An error about the document or the lineages, with their file's name and line in its path. */
export function locate(
  thrown: unknown,
  files: { organization?: File | undefined; lineages?: File | undefined },
): unknown {
  if (!(thrown instanceof QuotaError)) return thrown;
  const { code, path, problem } = thrown;
  const isInDocument = /^(settings|launch|plugins)\b/.test(path);
  const file = isInDocument ? files.organization : /^lineages\b/.test(path) && files.lineages;
  return file
    ? new QuotaError(code, `${file.name}:${file.lineOf(path)}: ${path}`, problem)
    : thrown;
}
