import { enabledPlugins } from "../../document/enforcement.js";
import { quotasOf } from "../../document/levels.js";
import { straysIn } from "../../document/strays.js";
import { createLimits } from "../../host/limits.js";
import type { LaunchAnswer, LimitCheck } from "../../host/types.js";
import * as plugin from "../../index.js";
import { LONGEST_DELAY } from "../../input/deadline.js";
import { QuotaError } from "../../input/error.js";
import type { Entry, Settings } from "../../types.js";
import { suggested } from "../output/shell.js";
import { print, printError, printJson } from "../output/terminal.js";
import { quantity, THIS_WINDOW } from "../output/words.js";
import { Inputs, type Options, type Reading } from "../sources/inputs.js";

export interface CheckOptions extends Options {
  key?: string;
  harness: string;
}

export interface Verdict {
  answer: LaunchAnswer;
  /** The quotas and budgets that apply to the launch. */
  entries: Entry[];
  inputs: Inputs;
}

/** Stands in for a plug-in that only a host has. */
const ABSTAINING: LimitCheck = {
  interfaceVersion: plugin.interfaceVersion,
  mayLaunch: () => null,
  mustStop: () => null,
  report: () => [],
};

const othersIn = (settings: Settings) =>
  enabledPlugins(settings).filter((name) => name !== plugin.name);

/** Returns if the launch is allowed, and otherwise throws the sentence that refuses it. */
export async function check(options: CheckOptions): Promise<void> {
  const { answer, entries, inputs } = await judge(options);
  if (options.json) printJson(answer);
  if (!answer.allowed) throw new Error(answer.message);
  if (!options.json) print(allowed(answer, entries, inputs, options));
  const others = othersIn(inputs.organization.value).map((name) => JSON.stringify(name));
  if (others.length === 0) return;
  (options.json ? printError : print)(
    `The other limit-check plug-ins were not asked, and a host may still refuse: ${others.join(", ")}.`,
  );
}

function allowed(
  answer: LaunchAnswer & { allowed: true },
  entries: Entry[],
  inputs: Inputs,
  options: CheckOptions,
): string {
  const account = answer.account === null ? [] : [`account "${answer.account}"`];
  const key = options.key ? [`model key ${options.key}`] : [];
  const subject = [...account, ...key].join(" or ") || "this launch";
  if (!inputs.isEnabled()) return `Allowed: daily-quota is not enabled in ${options.org}.`;
  if (entries.length === 0) return `Allowed: no quota covers ${subject}.`;
  return `Allowed. ${answer.advisory ?? remaining(entries)}`;
}

/** Asks as a host would, so the answer is daily-quota's part of what a host with these files gives. */
export async function judge(options: CheckOptions, reading?: Reading): Promise<Verdict> {
  const { harness, key, records, sqlite, redis } = options;
  const inputs = new Inputs(options);
  if (key !== undefined && (records ?? sqlite ?? redis) === undefined) {
    throw new Error(
      "--key needs --records or a store. Transcripts name no model key, so its count would be 0.",
    );
  }

  const settings = inputs.organization.value;
  if (inputs.enforcement() === "unlisted" && inputs.located(() => setsLimits(settings))) {
    const problem =
      `sets quotas, and does not list "${plugin.name}" in plugins["limit-check"]. ` +
      `Run \`${suggested(["enable"], options.org)}\` to enforce them, or \`disable\` if that is meant`;
    throw new QuotaError("bad-settings", options.org, problem);
  }

  let entries: Entry[] = [];
  const { until } = inputs;
  const withUntil: LimitCheck = {
    ...plugin,
    mayLaunch: (input) =>
      inputs.located(() => {
        entries = plugin.report({ ...input, until });
        return plugin.mayLaunch({ ...input, until });
      }),
    report: () => entries,
  };
  const others = Object.fromEntries(othersIn(settings).map((name) => [name, ABSTAINING]));
  const answer = await createLimits({
    plugins: { ...others, [plugin.name]: withUntil },
    // With nobody left to ask, a host reads no records. Nor may a fault in the quotas then matter.
    settings: () =>
      inputs.isEnabled() ? settings : { launch: { ...settings.launch, limits: {} } },
    log: printError,
    records: () => inputs.records(1, { ...reading, decides: true }),
    lineages: () => inputs.lineages(),
    now: () => inputs.now,
    // A read may take as long as it needs.
    timeoutMs: LONGEST_DELAY,
  }).mayLaunch({ harness, account: options.account, modelKeyId: key });
  return { answer, entries, inputs };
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
