export { type JsonFile, readJsonFile } from "./files/json-file.js";
export { type RecordOptions, readRecords } from "./files/records.js";
export type { SourceFile } from "./files/source.js";
export { transcriptsAmong } from "./files/transcript-paths.js";
export {
  readTranscripts,
  type TranscriptFile,
  type TranscriptOptions,
  type TranscriptRecord,
} from "./files/transcripts.js";
