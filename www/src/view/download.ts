import type { Edits } from "../data/edits.js";

/** The organization file with the edits in it, and all else as it was. */
export function download({ file, settings }: Edits): void {
  const href = URL.createObjectURL(new Blob([file.rewriteBytes(settings)]));
  const name = file.name.split(/[\\/]/).at(-1);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
