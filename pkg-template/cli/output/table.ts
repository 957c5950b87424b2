// Tables. Import this only when it is needed, as the library takes a while to load.

import { styleText } from "node:util";
import { getBorderCharacters, table } from "table";
import { write } from "./terminal.js";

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
  write(text);
}
