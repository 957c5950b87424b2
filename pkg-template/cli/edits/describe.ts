import { findQuota } from "../../document/find.js";
import { documentOf, type Written } from "../../document/levels.js";
import { report } from "../../index.js";
import type { Entry, Settings } from "../../types.js";
import { allowance, ownerOf, THIS_WINDOW } from "../output/words.js";
import type { Inputs } from "../sources/inputs.js";

/** One quota with no records, which says all but its count. */
export function entryOf(
  settings: Settings,
  { scope, id }: Omit<Written, "leaf">,
  { now }: Inputs,
): Entry {
  const alone = documentOf([findQuota(settings, scope, id) as Written]);
  return report({ settings: alone, records: [], lineages: [], now })[0] as Entry;
}

export function describe(entry: Entry): string {
  const { scope, id, on, reset, timeZone, since } = entry;
  const date = typeof on === "number" ? `day ${on}` : on;
  const start = `${date ? `${date} at ` : ""}${reset} ${timeZone}`;
  const counted =
    since === undefined ? `over the whole of ${THIS_WINDOW[entry.per]}` : `since ${since}`;
  const owner = scope === "budget" ? ` for ${ownerOf(entry)}` : "";
  return `${scope} ${id}: ${allowance(entry)}${owner} from ${start}, counted ${counted}`;
}
