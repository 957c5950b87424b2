import { documentOf, quotasOf, type Written } from "../document/levels.js";
import { report } from "../index.js";
import type { Entry, Settings } from "../types.js";
import { faultOf, sift, withNamesakes } from "./sift.js";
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

  const { sound, faults, entries } = reportOn(written.sound, counting);
  const [tokens, usd] = only ? [] : daysOf(totals, counting);
  return {
    failure,
    faults: [...written.faults, ...faults].filter(isAsked),
    standings: standingsOf(sound.filter(isAsked), entries.filter(isAsked), counting, input.charted),
    overall: tokens && usd ? { tokens, usd } : null,
  };
}

/** A refusal's sentence depends on the other quotas, so all that are sound are in one report. */
function reportOn(quotas: Written[], counting: Counting) {
  const ask = (some: Written[], strict: boolean) =>
    report({ ...counting, settings: documentOf(some), strict, detailed: true });
  let entries: Entry[] = [];
  const isSound = !faultOf(() => {
    entries = ask(quotas, true);
  });
  if (isSound) return { sound: quotas, faults: [], entries };

  const check = (some: Written[]) => faultOf(() => ask(some, true));
  const { sound, faults } = sift(quotas, (some) => {
    const fault = check(some);
    return fault?.code === "bad-record" ? check(withNamesakes(some, quotas, counting.now)) : fault;
  });
  return { sound, faults, entries: ask(sound, false) };
}

function checkDocument(settings: Settings, empty: Counting) {
  const check = (settings: Settings, strict: boolean) =>
    faultOf(() => report({ ...empty, settings, strict }));
  let quotas: Written[] = [];
  const unreadable = faultOf(() => {
    quotas = quotasOf(settings);
  });
  if (!unreadable && !check(settings, true)) return { failure: null, sound: quotas, faults: [] };
  const failure = unreadable ?? check(settings, false);
  return { failure, ...sift(quotas, (some) => check(documentOf(some), true)) };
}

/** Budgets with no owner count every record. */
function totalsIn(timeZone: string): Written[] {
  return (["tokens", "usd"] as const).map((unit) => {
    const leaf = { per: "day", unit, limit: 0, reset: "00:00", timeZone };
    return { scope: "budget", id: `all usage in ${unit}`, leaf };
  });
}
