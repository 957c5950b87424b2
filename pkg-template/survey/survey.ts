import { documentOf, quotasOf, type Written } from "../document/levels.js";
import { report } from "../index.js";
import type { Settings } from "../types.js";
import { answerOf, faultOf, sift, withNamesakes } from "./sift.js";
import { type Counting, DAYS, daysOf, standingsOf } from "./standing.js";
import type { Named, Survey, SurveyInput } from "./types.js";

/** Where every quota stands, for a person to look at. One whose check fails hides no other. */
export async function survey(input: SurveyInput): Promise<Survey> {
  const { settings, lineages, now, until, only } = input;
  const isAsked = ({ scope, id }: Named) => !only || (only.scope === scope && only.id === id);
  const { failure, ...written } = checkDocument(settings, { lineages, now, until, records: [] });
  if (failure && !only) return { failure, faults: written.faults, standings: [], overall: null };

  const totals = totalsIn(input.timeZone);
  const question = { settings: documentOf([...totals, ...written.sound]), lineages, now, until };
  const records = await input.records({ ...question, days: DAYS });
  const counting = { lineages, now, until, records };

  const { sound, faults, entries } = reportOn(
    written.sound,
    counting,
    failure ? documentOf(written.sound) : settings,
  );
  const [tokens, usd] = only ? [] : daysOf(totals, counting);
  return {
    failure,
    faults: [...written.faults, ...faults].filter(isAsked),
    standings: standingsOf(sound.filter(isAsked), entries.filter(isAsked), counting, input.charted),
    overall: tokens && usd ? { tokens, usd } : null,
  };
}

/** A refusal's sentence depends on the other quotas, so all that are sound are in one report. */
function reportOn(quotas: Written[], counting: Counting, whole: Settings) {
  const ask = (settings: Settings, strict: boolean) =>
    report({ ...counting, settings, strict, detailed: true });
  const entries = answerOf(() => ask(whole, true));
  if (entries) return { sound: quotas, faults: [], entries };

  const check = (some: Written[]) => faultOf(() => ask(documentOf(some), true));
  const { sound, faults } = sift(quotas, (some) => {
    const fault = check(some);
    return fault?.code === "bad-record" ? check(withNamesakes(some, quotas, counting.now)) : fault;
  });
  return { sound, faults, entries: ask(documentOf(sound), false) };
}

function checkDocument(settings: Settings, empty: Counting) {
  // Any question checks the whole document, and one about no account counts the least.
  const check = (settings: Settings) =>
    faultOf(() => report({ ...empty, settings, subject: { account: null } }));
  let quotas: Written[] = [];
  const unreadable = faultOf(() => {
    quotas = quotasOf(settings);
  });
  const failure = unreadable ?? check(settings);
  if (!failure) return { failure, sound: quotas, faults: [] };
  return { failure, ...sift(quotas, (some) => check(documentOf(some))) };
}

/** Budgets with no owner count every record. */
function totalsIn(timeZone: string): Written[] {
  return (["tokens", "usd"] as const).map((unit) => {
    const leaf = { per: "day", unit, limit: 0, reset: "00:00", timeZone };
    return { scope: "budget", id: `all usage in ${unit}`, leaf };
  });
}
