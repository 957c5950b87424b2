import { levelsOf } from "../document/levels.js";
import { type Fields, given, reading } from "../input/given.js";
import type { LaunchInput, Plugin, Refusal } from "../types.js";
import { Call, HISTORY, MAY_LAUNCH, REPORT } from "./call.js";
import { Checked } from "./checked.js";
import { withColumns } from "./columns.js";
import type { Core, Engine } from "./core.js";
import type { Ledgers } from "./ledger.js";

export function createPlugin(engine: Engine, { Ledger, handleOf }: Ledgers): Plugin {
  /** A call takes them for as long as it runs, so that one made by a getter cannot free them. */
  let lastChecked: Checked | undefined;

  function withChecked<T>(core: Core, input: Fields, work: (checked: Checked) => T): T {
    const levels = reading("bad-settings", "settings", () => levelsOf(input.settings));
    const last = lastChecked;
    const isSame = last?.core === core && last.isFor(levels, input) && last === lastChecked;
    const checked = isSame ? last : new Checked(engine, core, levels, input);
    if (isSame) lastChecked = undefined;
    try {
      return work(checked);
    } finally {
      if (lastChecked && engine.isRunning(lastChecked.core)) lastChecked.quotas.free();
      lastChecked = checked;
    }
  }

  const ask = (method: number, argument: unknown): Call =>
    engine.run((core) => {
      const input = (argument ?? {}) as Fields;
      return withChecked(core, input, (checked) => {
        const call = new Call(method, input, checked.written);
        const records = reading("bad-records", "records", () => input.records);
        const ledger = handleOf(records);
        if (ledger) checked.quotas.askLedger(call, ledger);
        else withColumns(records, checked, (columns) => checked.quotas.askColumns(call, columns));
        return call;
      });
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
