import { type Fields, type Given, given, isObject, reading, unexpected } from "../input/given.js";
import type { Inquiry } from "../generated/plugin/exports.js";
import type { LaunchInput, Plugin, Refusal } from "../types.js";
import { toEntries, toHistories, toRefusal } from "./answers.js";
import type { Engine } from "./core.js";
import { withDesk } from "./desk.js";
import type { Written } from "./document.js";
import type { Ledgers } from "./ledger.js";
import { takeSnapshot } from "./snapshot.js";

/** Puts a question. */
type Ask = (inquiry: Inquiry, input: Fields) => void;

export function createPlugin(engine: Engine, { Ledger, bookOf }: Ledgers): Plugin {
  function inquire<T>(
    input: unknown,
    ask: Ask,
    answer: (inquiry: Inquiry, quotas: Written[]) => T,
  ): T {
    const fields = (input ?? {}) as Fields;
    const snapshot = takeSnapshot(engine, fields);
    return engine.run((core) =>
      withDesk(core, (desk) => {
        desk.load(snapshot);
        ask(desk.inquiry, fields);
        const records = reading("bad-records", "records", () => fields.records);
        const book = bookOf(records);
        if (book) desk.inquiry.countLedger(book);
        else desk.tally(records);
        return answer(desk.inquiry, snapshot.quotas);
      }),
    );
  }

  const firstSpent = (input: LaunchInput): Refusal | null =>
    inquire(input, askLaunch, (inquiry, quotas) => toRefusal(inquiry.refusal(), quotas));

  return {
    name: "daily-quota",
    kind: "limit-check",
    interfaceVersion: 2,
    tzdbVersion: engine.run((core) => core.tzdbVersion()),
    mayLaunch: firstSpent,
    mustStop: firstSpent,
    report: (input) =>
      inquire(input, askReport, (inquiry, quotas) => toEntries(inquiry.entries(), quotas)),
    history: (input) =>
      inquire(input, askHistory, (inquiry, quotas) => toHistories(inquiry.days(), quotas)),
    timeZones: () => engine.run((core) => core.zoneNames()).split(" "),
    wallClock: (at, timeZone) => {
      const instant = reading("bad-time", "at", () => given(at));
      const zone = reading("bad-leaf", "timeZone", () => given(timeZone));
      return engine.run((core) => core.wallClock(instant, zone));
    },
    Ledger,
  };
}

const askLaunch: Ask = (inquiry, input) => {
  const [account, key] = reading("bad-subject", "subject", () => {
    const { subject } = input;
    if (!isObject(subject)) {
      throw unexpected("bad-subject", "subject", subject, "{ account, modelKeyId }");
    }
    const { account, modelKeyId } = subject;
    return [given(account), given(modelKeyId ?? null)] as const;
  });
  inquiry.askToday(account, key, now(input), until(input));
};

const askReport: Ask = (inquiry, input) => {
  const subject = reading("bad-subject", "subject", () => input.subject);
  if (subject === undefined) inquiry.askToday(undefined, undefined, now(input), until(input));
  else askLaunch(inquiry, input);
};

const askHistory: Ask = (inquiry, input) => {
  const days = reading("bad-days", "days", () => given(input.days));
  inquiry.askHistory(days, now(input), until(input));
};

function now(input: Fields): Given {
  return reading("bad-time", "now", () => given(input.now));
}

function until(input: Fields): Given | undefined {
  return reading("bad-time", "until", () => {
    const { until } = input;
    return until === undefined ? undefined : given(until);
  });
}
