// A typed host that keeps its own records, beside a plug-in that knows nothing of budgets.

import * as plugin from "daily-quota";
import { createLimits, type LimitCheck, type Limits, type LimitsOptions } from "daily-quota/host";

const day = { dayStart: "", resetsAt: "", count: 0, unknownTurns: 0 };
const leaf = { limit: 1, since: "", reset: "", timeZone: "" };
const standing = { remaining: 1, spent: false, orphan: false, advisory: null };

const other: LimitCheck = {
  interfaceVersion: 2,
  mayLaunch: () => null,
  mustStop: () => null,
  report: () => [{ scope: "account", id: "lab", ...leaf, ...day, ...standing }],
};

interface Options extends LimitsOptions {
  team: string;
}

export const limitsFor = (options: Options): Limits =>
  createLimits({
    ...options,
    plugins: { other, "daily-quota": plugin },
    records: () => options.records(),
  });
