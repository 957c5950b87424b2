// What the Settings page and its server say to each other.

import type { Survey, SurveyInput } from "../../survey/types.js";

/** A JSON file. One that does not exist yet is at revision `none`. */
export interface FileText {
  name: string;
  revision: string;
  text: string;
}

export interface Files {
  organization: FileText;
  lineages: FileText | null;
  /** Where the usage comes from, in words. */
  source: string;
  /** The moment that `--now` gave. */
  moment: number | null;
}

export type Question = Pick<SurveyInput, "settings" | "until" | "timeZone" | "only" | "charted">;

export interface Answer {
  survey: Survey;
  notices: string[];
}

/** Each call is a POST of JSON to its name. */
export interface Calls {
  /** Null if nothing has changed since these revisions. */
  files(known: { revisions: string[] }): Promise<Files | null>;
  count(question: Question): Promise<Answer>;
  save(edited: Omit<FileText, "name">): Promise<FileText>;
}

/** The body of any status but 200. */
export interface Failure {
  code?: string | undefined;
  message: string;
}
