export { type JsonFile, readJsonFile } from "./files/json-file.js";
export { readRecords } from "./files/records.js";
export type { SourceFile } from "./files/source.js";
export { readTranscripts, type TranscriptFile } from "./files/transcripts.js";
