// Reports and histories as tables.

import { styleText } from "node:util";
import Table from "cli-table3";
import { wallClock } from "../index.js";
import type { Day, Entry, History } from "../types.js";
import { type Inputs, NOT_ENFORCED } from "./inputs.js";
import { revisionOf } from "./revision.js";
import { grouped, print, printable } from "./terminal.js";

const BAR_WIDTH = 12;
const OWN_USE = "A count is this stack's own use of the account. Use elsewhere is not in it.";
const FLOOR = "A count marked ≥ is a floor: its unknown turns used tokens that are not in it.";

const counted = ({ count, unknownTurns }: Day) => (unknownTurns ? "≥ " : "") + grouped(count);
const unknownTurns = ({ unknownTurns: turns }: Day) =>
  turns ? `${grouped(turns)} unknown ${turns === 1 ? "turn" : "turns"}` : "";

export function showReport(entries: Entry[], inputs: Inputs): void {
  const isEnabled = inputs.isEnabled();
  // Two lines a quota keep the table narrow enough for a terminal.
  const rows = entries.map((entry) => [
    `${printable(entry.id)}\n${styleText("dim", entry.scope)}`,
    `${bar(entry.count, entry.limit)}\n${stateOf(entry)}`,
    `${counted(entry)}\n${styleText("dim", `of ${grouped(entry.limit)}`)}`,
    `${grouped(entry.remaining)}\n${styleText("dim", unknownTurns(entry))}`,
    `${wallClock(entry.resetsAt, entry.timeZone)}\n${styleText("dim", entry.timeZone)}`,
  ]);
  printTable(["Quota", "Today", "Count", "Remaining", "Resets"], rows, { compact: false });
  printNotes(entries);
  if (entries.some(({ orphan }) => orphan)) {
    print("An orphaned quota limits no launch: its key is in no lineage. Move it or remove it.");
  }
  if (!isEnabled) print(NOT_ENFORCED);
  print(`Revision ${revisionOf(inputs.organization.bytes)}`);
}

export function showHistory(histories: History[], quotas: Entry[]): void {
  for (const [index, quota] of quotas.entries()) {
    const { limit, timeZone } = quota;
    const rows = (histories[index]?.days ?? []).map((day) => [
      wallClock(day.dayStart, timeZone),
      bar(day.count, limit) + (day.spent ? styleText("red", " spent") : ""),
      counted(day),
      grouped(day.unknownTurns),
    ]);
    console.log(
      `${quota.scope} ${styleText("bold", printable(quota.id))}: ${grouped(limit)} tokens a day, ${timeZone}`,
    );
    printTable(["Day from", "Of the limit", "Count", "Unknown turns"], rows);
  }
  if (histories.length === 0) printTable([], []);
  printNotes(histories.flatMap(({ days }) => days));
}

const STATES = {
  fine: styleText("green", "fine"),
  warning: styleText("yellow", "past 80%"),
  spent: styleText("red", "spent"),
};

const stateOf = ({ orphan, state }: Entry) =>
  orphan ? styleText("dim", "orphaned") : STATES[state];

/** Full only when the limit is reached, and empty only when nothing is used. */
function bar(count: number | string, limit: number): string {
  const share = limit === 0 ? 1 : Math.min(Number(count) / limit, 1);
  const filled = Math.max(Math.floor(share * BAR_WIDTH), Math.ceil(share));
  return "█".repeat(filled) + styleText("dim", "░".repeat(BAR_WIDTH - filled));
}

function printTable(head: string[], rows: string[][], { compact } = { compact: true }): void {
  if (rows.length === 0) {
    print("No quota is set. Add one with `daily-quota set`.");
    return;
  }
  const table = new Table({
    head: head.map((title) => styleText("bold", title)),
    colAligns: ["left", "left", "right", "right", "left"],
    style: { head: [], border: [], compact },
  });
  for (const row of rows) table.push(row);
  console.log(table.toString());
}

function printNotes(days: Day[]): void {
  print(OWN_USE);
  if (days.some(({ unknownTurns }) => unknownTurns > 0)) print(FLOOR);
}
