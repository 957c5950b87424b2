import { writeFileSync } from "node:fs";

/** Whatever could steer a terminal or reorder a line. */
const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Users' text, made safe to print on one line. */
export const printable = (text: string): string => text.replace(UNSAFE, escaped);

/** With commas between thousands. `toLocaleString` would add 8 ms to each run, to load Intl. */
export const grouped = (count: number | string): string =>
  String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** Tokens as "1,000". Dollars as "$16.40", with more decimals only for less than a cent. */
export function amount(count: number | string, unit: "tokens" | "usd"): string {
  if (unit === "tokens") return grouped(count);
  const dollars = Number(count);
  const isTiny = dollars > 0 && dollars < 0.01;
  const [whole = "", part = ""] = (
    isTiny ? Math.max(dollars, 1e-6).toFixed(6) : dollars.toFixed(2)
  ).split(".");
  return `$${grouped(whole)}.${isTiny ? part.replace(/0+$/, "").padEnd(2, "0") : part}`;
}

export const print = (sentence: string): void => console.log(printable(sentence));

/** For one short line. Setting up `console` takes longer than a hook's whole question. */
export const printAtOnce = (line: string): void => writeFileSync(1, `${printable(line)}\n`);

export const printError = (sentence: string): void => console.error(printable(sentence));

export function printJson(value: unknown): void {
  const lines = JSON.stringify(value, null, 2).split("\n");
  console.log(lines.map(printable).join("\n"));
}

/** Runs a read, and shows how far it is on a terminal once it has taken a moment. */
export async function withProgress<T>(
  read: (onProgress: (bytesRead: number, bytesInAll?: number) => void) => Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY) return read(() => {});
  const megabytes = (bytes: number) => grouped(Math.round(bytes / 1e6));
  const show = (text: string) => process.stderr.write(`\r\x1b[K${text}`);
  let nextShown = performance.now() + 300;
  let isShown = false;
  try {
    return await read((bytesRead, bytesInAll) => {
      if (performance.now() < nextShown) return;
      nextShown = performance.now() + 100;
      isShown = true;
      show(
        `Reading: ${megabytes(bytesRead)}${bytesInAll ? ` of ${megabytes(bytesInAll)}` : ""} MB`,
      );
    });
  } finally {
    if (isShown) show("");
  }
}
