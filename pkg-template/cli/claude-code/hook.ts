// `check --hook`: whether Claude Code may ask the model again.

import { existsSync } from "node:fs";
import { QuotaError } from "../../input/error.js";
import { reason } from "../../input/given.js";
import type { Entry } from "../../types.js";
import { type CheckOptions, judge, type Verdict } from "../questions/check.js";
import { hasSource } from "../sources/defaults.js";
import type { Inputs } from "../sources/inputs.js";
import { isMarked, mark } from "./marks.js";
import { type HookEvent, hookEvent, isHeadless, stop, tell } from "./protocol.js";
import * as wording from "./wording.js";

/** Claude Code writes its transcript every 100 ms, so a quick tool ends before its response is in. */
const WRITE_DELAY_MS = 120;
/** How long a new session's transcript may take to appear on a busy machine. */
const CREATION_DELAY_MS = 1000;
/** With less than this left, one response may spend it, so the wait for its line is worth while. */
const ONE_RESPONSE = { tokens: 1_000_000, usd: 5 };

/** In milliseconds. `performance` would load a dozen of Node's modules at each step. */
const age = () => process.uptime() * 1000;
const pause = (millis: number) => new Promise((done) => setTimeout(done, millis));

/** Any failure stops Claude Code, a misspelt option too. */
export const answerFailure = (thrown: unknown): void => stop(wording.failure(reason(thrown)));

export async function answerHook(options: CheckOptions): Promise<void> {
  const event = hookEvent();
  if (options.records === "-") {
    throw new QuotaError(
      "bad-records",
      "--records",
      "cannot be -, since a hook's input is its event",
    );
  }
  const source = !hasSource(options) && { claudeCode: true as const };
  const ask = () =>
    judge({ ...options, ...source }, { isInClaudeCode: true, transcript: event.transcript });

  const isEarly = age() < WRITE_DELAY_MS;
  let verdict = await ask();
  if (verdict.answer.allowed && verdict.inputs.enforcement() === "disabled") return;
  if (isEarly && event.name === "PostToolBatch" && verdict.entries.some(isNearlySpent)) {
    await pause(WRITE_DELAY_MS - Math.min(age(), WRITE_DELAY_MS));
    verdict = await ask();
  }

  const { answer, entries, inputs } = verdict;
  if (entries.some(({ spent }) => spent)) return stop(wording.spent(entries, options.org));
  if (!answer.allowed) throw new Error(answer.message);
  // A misspelt account, or the wrong file, would leave Claude Code unlimited in silence.
  if (entries.length === 0) throw new Error(wording.uncovered(answer.account, options.org));
  if (!(await isCounted(event, inputs, ask))) {
    return stop(wording.uncounted(event.transcript as string, options.org));
  }

  // What a subagent's hook says is not shown.
  const news = event.isSubagent ? [] : newsOf(verdict, options.org, event);
  if (news.length > 0) tell(news.join(" "));
}

const isNearlySpent = ({ spent, remaining, unit }: Entry) =>
  !spent && remaining < ONE_RESPONSE[unit];

/** Whether the session's usage is among the records, or can be expected there. */
async function isCounted(
  { name, transcript }: HookEvent,
  inputs: Inputs,
  askAgain: () => Promise<Verdict>,
): Promise<boolean> {
  if (transcript === undefined || !inputs.transcripts) return true;
  if (inputs.transcripts.counts(transcript)) return true;
  const topic = ["uncounted", transcript];
  // A session's first prompt comes before its transcript. A subagent's report is a prompt too.
  if (name === "UserPromptSubmit" && !existsSync(transcript)) return !isMarked(topic);
  while (!existsSync(transcript) && age() < CREATION_DELAY_MS) await pause(50);
  if ((await askAgain()).inputs.transcripts?.counts(transcript)) return true;
  mark(topic);
  return false;
}

/** What the person has not been told yet. */
function newsOf({ entries, inputs }: Verdict, org: string, event: HookEvent): string[] {
  // A script's run shows nobody anything, so it must not use up the person's warning.
  const isScript = isHeadless();
  // If nothing can be remembered, once a prompt is the least that loses no warning.
  const isNew = (...topic: unknown[]) =>
    mark([isScript, ...topic]) ?? event.name === "UserPromptSubmit";

  const warnings = entries
    .filter(({ passed }) => passed !== null)
    .filter(({ scope, id, windowStart, since, limit, passed }) =>
      isNew(org, scope, id, windowStart, since, limit, passed),
    );
  const { rebuiltAt = -Infinity } = inputs.transcripts ?? {};
  const isRebuilt = entries.some(({ windowStart }) => rebuiltAt >= Date.parse(windowStart));
  return [
    ...warnings.map(wording.warning),
    ...(isRebuilt && isNew(rebuiltAt) ? [wording.REBUILT] : []),
  ];
}
