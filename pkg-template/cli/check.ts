import { quotasOf } from "../document/levels.js";
import { straysIn } from "../document/strays.js";
import { createLimits } from "../host/limits.js";
import type { LimitCheck } from "../host/types.js";
import * as plugin from "../index.js";
import { LONGEST_DELAY } from "../input/deadline.js";
import { QuotaError } from "../input/error.js";
import type { Entry, Settings } from "../types.js";
import { Inputs, type Options } from "./inputs.js";
import { print, printError, printJson } from "./terminal.js";
import { quantity, THIS_WINDOW } from "./words.js";

interface CheckOptions extends Options {
  key?: string;
  harness: string;
  hook?: true;
}

/** Returns if the launch is allowed, and otherwise throws the sentence that refuses it. */
export async function check(options: CheckOptions): Promise<void> {
  const { hook, harness, key, records, claudeCode } = options;
  const hookSource = hook && records === undefined && { claudeCode: claudeCode ?? (true as const) };
  const inputs = new Inputs({ ...options, ...hookSource });

  if (key !== undefined && records === undefined) {
    throw new Error(
      "--key needs --records. Transcripts name no model key, so its count would be 0.",
    );
  }

  const settings = inputs.organization.value;
  const enforcement = inputs.enforcement();
  if (enforcement === "unlisted" && inputs.located(() => setsLimits(settings))) {
    const problem =
      `sets quotas, and does not list "${plugin.name}" in plugins["limit-check"]. ` +
      "Run `daily-quota enable` to enforce them, or `daily-quota disable` if that is meant";
    throw new QuotaError("bad-settings", options.org, problem);
  }

  let covering: Entry[] = [];
  const { until } = inputs;
  const withUntil: LimitCheck = {
    ...plugin,
    mayLaunch: (input) => inputs.located(() => plugin.mayLaunch({ ...input, until })),
    report: (input) => {
      covering = plugin.report({ ...input, until });
      return covering;
    },
  };
  const answer = await createLimits({
    plugins: { [plugin.name]: withUntil },
    settings: () => settings,
    log: printError,
    records: () => inputs.records(1, { decides: true }),
    lineages: () => inputs.lineages(),
    now: () => inputs.now,
    // A read may take as long as it needs.
    timeoutMs: LONGEST_DELAY,
  }).mayLaunch({ harness, account: options.account, modelKeyId: key });

  if (options.json) printJson(answer);
  if (!answer.allowed) throw new Error(answer.message);

  const account = answer.account === null ? [] : [`account "${answer.account}"`];
  const subject = [...account, ...(key ? [`model key ${key}`] : [])].join(" or ") || "this launch";
  if (hook) {
    // A misspelt account, or the wrong file, would leave Claude Code unlimited in silence.
    if (enforcement !== "disabled" && covering.length === 0) {
      throw new Error(`No daily quota covers ${subject} in ${options.org}. Set one, or disable.`);
    }
  } else if (!options.json) {
    if (enforcement !== "enabled") print(`Allowed: daily-quota is not enabled in ${options.org}.`);
    else if (covering.length === 0) print(`Allowed: no quota covers ${subject}.`);
    else print(`Allowed. ${answer.advisory ?? remaining(covering)}`);
  }
}

const setsLimits = (settings: Settings) =>
  quotasOf(settings).length + straysIn(settings).length > 0;

/** What is left of the tightest quota in each unit. */
function remaining(entries: Entry[]): string {
  const most = entries.some(({ unknownTurns }) => unknownTurns > 0) ? "At most " : "";
  const tightest = Object.values(Object.groupBy(entries, ({ unit }) => unit)).map((all) =>
    all.reduce((least, entry) => (entry.remaining < least.remaining ? entry : least)),
  );
  return tightest
    .map(
      ({ remaining, unit, per }) =>
        `${most}${quantity(remaining, unit)} remain ${THIS_WINDOW[per]}.`,
    )
    .join(" ");
}
