import { readFileSync } from "node:fs";

/** The command is never bundled again, and a file starts sooner than base64. */
export const load = (file: string): Uint8Array => readFileSync(`${import.meta.dirname}/../${file}`);
