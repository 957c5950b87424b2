import { given, reading } from "../input/given.js";
import type { LaunchInput, Plugin, Refusal } from "../types.js";
import { Call, HISTORY, MAY_LAUNCH, REPORT } from "./call.js";
import { withChecked } from "./checked.js";
import { withColumns } from "./columns.js";
import type { Engine } from "./core.js";
import type { Ledgers } from "./ledger.js";

export function createPlugin(engine: Engine, { Ledger, handleOf }: Ledgers): Plugin {
  const ask = (method: number, argument: unknown): Call =>
    withChecked(engine, argument, (checked, input) => {
      const { core, quotas } = checked;
      const call = new Call(method, input, checked);
      const records = reading("bad-records", "records", () => input.records);
      const [ledger, accounts] = [handleOf(records), call.isStrict ? checked.strictly : checked];
      if (ledger) quotas.askLedger(call, ledger);
      else withColumns(core, records, accounts, (columns) => quotas.askColumns(call, columns));
      return call;
    });

  function firstSpent(input: LaunchInput): Refusal | null {
    const { entries, message } = ask(MAY_LAUNCH, input);
    const [entry] = entries;
    return entry ? Object.assign(entry, { code: "quota_exceeded", message } as const) : null;
  }

  return {
    name: "daily-quota",
    kind: "limit-check",
    interfaceVersion: 2,
    tzdbVersion: engine.run((core) => core.tzdbVersion()),
    mayLaunch: firstSpent,
    mustStop: firstSpent,
    report: (input) => ask(REPORT, input).entries,
    history: (input) => ask(HISTORY, input).histories,
    timeZones: () => engine.run((core) => core.zoneNames()).split(" "),
    wallClock: (at, timeZone) => {
      const instant = reading("bad-time", "at", () => given(at));
      const zone = reading("bad-leaf", "timeZone", () => given(timeZone));
      return engine.run((core) => core.wallClock(instant, zone));
    },
    Ledger,
  };
}
