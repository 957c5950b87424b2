// Reports and histories as tables.

import { styleText } from "node:util";
import { millisOf } from "../../document/moment.js";
import { wallClock } from "../../index.js";
import type { Day, Entry, History, Uncovered, Unit } from "../../types.js";
import { revisionOf } from "../disk/revision.js";
import { printTable } from "../output/table.js";
import { amount, bar, exactAmount, grouped, print, printable, write } from "../output/terminal.js";
import { allowance, ownerOf, quantity, THIS_WINDOW } from "../output/words.js";
import { type Inputs, NOT_ENFORCED } from "../sources/inputs.js";

const NO_QUOTA = "No quota is set. Add one with `daily-quota set`.";
const OWN_USE = "A count is this stack's own use of the account. Use elsewhere is not in it.";
const FLOOR = "A count marked ≥ is a floor: its unknown turns used tokens that are not in it.";
const MOST_UNCOVERED = 10;

const dim = (text: string) => styleText("dim", text);
const counted = ({ count, unknownTurns }: Day, unit: Unit) =>
  (unknownTurns ? "≥ " : "") + amount(count, unit);
const unknownTurns = ({ unknownTurns: turns }: Day) =>
  turns ? `${grouped(turns)} unknown ${turns === 1 ? "turn" : "turns"}` : "";

export function showReport(entries: Entry[], uncovered: Uncovered[], inputs: Inputs): void {
  const isEnabled = inputs.isEnabled();
  const isDaily = entries.every(({ per }) => per === "day");
  // Two lines a quota keep the table narrow enough for a terminal.
  const rows = entries.map((entry) => {
    const { scope, unit, limit, extra } = entry;
    const kind = scope === "budget" ? `budget on ${printable(ownerOf(entry))}` : scope;
    const topUp = extra > 0 ? ` + ${exactAmount(extra, unit)}` : "";
    return [
      `${printable(entry.id)}\n${dim(kind)}`,
      `${bar(entry.count, limit + extra)}\n${stateOf(entry)}${isDaily ? "" : dim(` ${THIS_WINDOW[entry.per]}`)}`,
      `${counted(entry, unit)}\n${dim(`of ${exactAmount(limit, unit)}${topUp}`)}`,
      `${amount(entry.remaining, unit)}\n${dim(unknownTurns(entry))}`,
      `${wallClock(entry.resetsAt, entry.timeZone)}\n${dim(entry.timeZone)}`,
    ];
  });
  const head = ["Quota", isDaily ? "Today" : "Now", "Count", "Remaining", "Resets"];
  if (rows.length > 0) printTable(head, rows, { right: [2, 3], spaced: true });
  else print(NO_QUOTA);
  printUncovered(uncovered);
  printNotes(entries);
  if (entries.some(({ orphan }) => orphan)) {
    print("An orphaned quota limits no launch: its key is in no lineage. Move it or remove it.");
  }
  if (!isEnabled) print(NOT_ENFORCED);
  print(`Revision ${revisionOf(inputs.organization.bytes)}`);
}

/** The budgets in dollars have no count while a record has no cost. */
export type Standing = Omit<Entry, "count"> & Partial<Pick<Entry, "count">>;

export function showHistory(histories: History[], quotas: Standing[]): void {
  for (const [index, quota] of quotas.entries()) {
    const { limit, timeZone, unit } = quota;
    const days = histories[index]?.days ?? [];
    // A day is no share of an hour's limit, and too small a one of a month's to see.
    const isDaily = quota.per === "day";
    const full = isDaily ? limit : Math.max(...days.map(({ count }) => Number(count))) || 1;
    // A day's count also holds what came before `since`, which spent nothing.
    const since = quota.since === undefined ? -Infinity : millisOf(quota.since);
    const isWhole = ({ dayStart }: Day) => millisOf(dayStart) >= since;
    const isSpent = (day: Day) => day.spent && (day === days.at(-1) ? quota.spent : isWhole(day));
    const rows = days.map((day) => [
      wallClock(day.dayStart, timeZone),
      bar(day.count, full) + (isSpent(day) ? styleText("red", " spent") : ""),
      counted(day, unit),
      grouped(day.unknownTurns),
    ]);
    const name = styleText("bold", printable(quota.id));
    write(`${quota.scope} ${name}: ${allowance(quota)}, ${timeZone}\n`);
    const head = [
      "Day from",
      isDaily ? "Of the limit" : "Of the largest",
      "Count",
      "Unknown turns",
    ];
    printTable(head, rows, { right: [2, 3] });
    if (days.some((day) => !isWhole(day) && day.count !== 0)) {
      const from = `${wallClock(since, timeZone)}, when it was set or reset`;
      const count =
        quota.count === undefined
          ? ""
          : `: ${quantity(quota.count, unit)} ${THIS_WINDOW[quota.per]}`;
      print(`It counts only from ${from}${count}.`);
    }
  }
  if (histories.length === 0) print(NO_QUOTA);
  printNotes(histories.flatMap(({ days }) => days));
}

function stateOf({ orphan, state, passed }: Entry): string {
  if (orphan) return dim("orphaned");
  if (state === "warning") return styleText("yellow", `past ${passed}%`);
  return styleText(state === "spent" ? "red" : "green", state);
}

function printUncovered(all: Uncovered[]): void {
  for (const { account, tokens, atMost } of all.slice(0, MOST_UNCOVERED)) {
    const whose = account === null ? "with no account" : `on account "${account}"`;
    print(
      `No quota covers ${atMost ? "up to " : ""}${quantity(tokens, "tokens")} used today ${whose}.`,
    );
  }
  const others = all.length - MOST_UNCOVERED;
  if (others > 0) print(`Nor does any cover the smaller usage of ${grouped(others)} more.`);
}

function printNotes(days: Day[]): void {
  print(OWN_USE);
  if (days.some(({ unknownTurns }) => unknownTurns > 0)) print(FLOOR);
}
