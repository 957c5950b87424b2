// Claude Code's usage, as the records that one question needs.

import { millisOf } from "../../document/moment.js";
import * as plugin from "../../index.js";
import { QuotaError } from "../../input/error.js";
import type { IndexAnswer, IndexQuestion } from "../../transcripts/index/read.js";
import { stateFolder } from "../../transcripts/own-folders.js";
import { isSameFile } from "../../transcripts/same-file.js";
import type { Input, UsageRecord } from "../../types.js";
import { fileError } from "../disk/file-error.js";
import { expandHome } from "../disk/home.js";
import { grouped } from "../output/terminal.js";

export interface SourceOptions {
  /** Whom the records are given to. */
  account: string;
  /** The value of `--claude-code`. */
  folder: string | true;
  question: Omit<Input, "records">;
  /** The records are whole for this many days, and for each current window. */
  days?: number | undefined;
  /** The answer lets something run, so usage that has become unreadable is an error. */
  decides?: boolean | undefined;
  /** The transcript of the session that asks. Its own last usage line must be readable too. */
  transcript?: string | undefined;
  mayBeEmpty?: boolean | undefined;
  onProgress?: IndexQuestion["onProgress"];
}

/** A sentence for the user. */
export interface Notice {
  kind: "rebuilt" | "estimated" | "unreadable";
  message: string;
}

export interface ClaudeCodeUsage extends Pick<IndexAnswer, "counts" | "rebuiltAt" | "isSaved"> {
  /** Sums, which are exact for this question's windows and for no others. */
  records: UsageRecord[];
  notices: Notice[];
}

/** Prints nothing. */
export async function claudeCodeUsage(options: SourceOptions): Promise<ClaudeCodeUsage> {
  const { account, folder, question, days = 1, mayBeEmpty, onProgress } = options;
  const entries = plugin.report({ ...question, records: [] });
  const past = options.decides ? [] : plugin.history({ ...question, records: [], days });
  const starts = [
    ...entries.flatMap(({ dayStart, windowStart }) => [dayStart, windowStart]),
    ...past.flatMap((history) => history.days.map(({ dayStart }) => dayStart)),
  ].map((moment) => millisOf(moment));
  // With no quota, a report still tells of this machine's day.
  const today = starts[0] ?? new Date(millisOf(question.now)).setHours(0, 0, 0, 0);
  const from = starts.reduce((a, b) => Math.min(a, b), today);
  const to = question.until === undefined ? Infinity : millisOf(question.until) + 1;
  const others = [
    ...entries.flatMap(({ since, resetsAt }) => (since ? [since, resetsAt] : [resetsAt])),
    ...past.flatMap((history) => history.days.slice(-1).map(({ resetsAt }) => resetsAt)),
  ].map((moment) => millisOf(moment));
  const inside = [...starts, ...others].filter((edge) => edge > from && edge < to);
  const edges = [...new Set([from, ...inside, Math.max(from, to)])].sort((a, b) => a - b);

  const answer = await throughIndex({
    directory: folder === true ? undefined : folder,
    prices: question.settings.launch?.limits?.prices,
    edges: () => edges,
    mayBeEmpty,
    onProgress,
  });
  if (options.decides) {
    const counted = entries.map(({ dayStart, since }) =>
      Math.max(millisOf(dayStart), millisOf(since ?? dayStart)),
    );
    refuseBlind(answer, counted, options.transcript);
  }
  const { unknownTurn } = await import("../../transcripts/scan.js");
  const records: UsageRecord[] = [
    ...answer.sums.map(({ at, key, estimated, cost, ...amounts }) => {
      return { at: new Date(at), account, ...amounts, cost: cost / 1e9 };
    }),
    ...answer.unreadable.map((line) => unknownTurn(line, account)),
  ];
  const showsCost = entries.some(({ unit }) => unit === "usd");
  const notices = noticesOf(answer).filter(({ kind }) => showsCost || kind !== "estimated");
  const { counts, rebuiltAt, isSaved } = answer;
  return { records, notices, counts, rebuiltAt, isSaved };
}

/** SQLite and the transcripts' module load only for a question on Claude Code. */
export async function throughIndex(question: IndexQuestion): Promise<IndexAnswer> {
  const { readIndex } = await import("../../transcripts/index/read.js");
  try {
    const folders = question.directory?.split(",").map((folder) => expandHome(folder.trim()));
    return await readIndex({ ...question, directory: folders?.join() });
  } catch (thrown) {
    throw fileError("a transcript", thrown);
  }
}

export function noticesOf(answer: IndexAnswer): Notice[] {
  const { isRebuilt, isPassedOver, pricedAs, unreadable } = answer;
  const notices: Notice[] = [];
  if (isRebuilt) {
    const message =
      "The index of Claude Code's usage was damaged, and has been rebuilt. Usage in transcripts that were deleted is lost.";
    notices.push({ kind: "rebuilt", message });
  }
  if (isPassedOver) {
    const message = `The index of Claude Code's usage in ${stateFolder()} cannot be read, so usage in transcripts that were deleted is not counted.`;
    notices.push({ kind: "rebuilt", message });
  }
  for (const [model, standIn] of pricedAs) {
    const message = `The cost of ${model} is estimated from the prices of ${standIn}. Set its own in launch.limits.prices.`;
    notices.push({ kind: "estimated", message });
  }
  const [first] = unreadable;
  if (first) {
    const more = unreadable.length - 1;
    const others = more > 0 ? `, and so do ${grouped(more)} more lines` : "";
    const message = `${first.file}:${first.line} cannot be read, and counts as an unknown turn${others}.`;
    notices.push({ kind: "unreadable", message });
  }
  return notices;
}

/** After a change of format every count would stand still, and so allow everything. */
function refuseBlind({ newestLost }: IndexAnswer, counted: number[], transcript?: string): void {
  const lost = newestLost.find(
    ({ file, at, isLastOfAll }) =>
      counted.some((start) => at >= start) &&
      (isLastOfAll || (transcript !== undefined && isSameFile(file, transcript))),
  );
  if (!lost) return;
  throw new QuotaError(
    "bad-file",
    `${lost.file}:${lost.line}`,
    "is the newest usage line and cannot be read, so today's usage is not known. Claude Code's format may have changed: update daily-quota, or disable it",
  );
}
