// Tables and bars. Import this only when it is needed, as the library takes a while to load.

import { styleText } from "node:util";
import { getBorderCharacters, table } from "table";

const BAR_WIDTH = 12;

interface Layout {
  /** The columns of numbers. */
  right?: number[];
  /** Draws a line between the rows, for cells of two lines. */
  spaced?: boolean;
}

/** Users' text in a cell must have been made `printable`. */
export function printTable(head: string[], rows: string[][], { right = [], spaced }: Layout = {}) {
  const text = table([head.map((title) => styleText("bold", title)), ...rows], {
    border: getBorderCharacters("norc"),
    columns: head.map((_, index) => ({ alignment: right.includes(index) ? "right" : "left" })),
    drawHorizontalLine: (line, lines) => spaced === true || line <= 1 || line === lines,
  });
  process.stdout.write(text);
}

/** Full only when the limit is reached, and empty only when nothing is used. */
export function bar(count: number | string, limit: number): string {
  const share = limit === 0 ? 1 : Math.min(Number(count) / limit, 1);
  const filled = Math.max(Math.floor(share * BAR_WIDTH), Math.ceil(share));
  return "█".repeat(filled) + styleText("dim", "░".repeat(BAR_WIDTH - filled));
}
