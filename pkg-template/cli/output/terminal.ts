import { fstatSync, writeSync } from "node:fs";
import { styleText } from "node:util";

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
  return exactAmount(isTiny ? Math.max(dollars, 1e-6) : Number(dollars.toFixed(2)), unit);
}

/** The same for a limit or a top-up, which is never rounded to cents. */
export function exactAmount(count: number, unit: "tokens" | "usd"): string {
  if (unit === "tokens") return grouped(count);
  const [whole = "", part = ""] = count.toFixed(6).split(".");
  return `$${grouped(whole)}.${part.replace(/0{1,4}$/, "")}`;
}

const BAR_WIDTH = 12;

/** Full only when the limit is reached, and empty only when nothing is used. */
export function bar(count: number | string, limit: number): string {
  const share = limit === 0 ? 1 : Math.min(Number(count) / limit, 1);
  const filled = Math.max(Math.floor(share * BAR_WIDTH), Math.ceil(share));
  return "█".repeat(filled) + styleText("dim", "░".repeat(BAR_WIDTH - filled));
}

/** It asks Node's streams only if it must, since loading them adds a tenth to a short run. */
const isTerminal = (stream: "stdout" | "stderr") =>
  fstatSync(stream === "stdout" ? 1 : 2).isCharacterDevice() && process[stream].isTTY;

let stream: NodeJS.WriteStream | undefined;

/** All standard output goes through here. The stream takes over for a terminal or a full pipe. */
export function write(text: string): void {
  let rest = Buffer.from(text);
  try {
    if (!stream && !isTerminal("stdout")) rest = rest.subarray(writeSync(1, rest));
  } catch {
    // The stream waits for a reader that is slow.
  }
  if (rest.length === 0) return;
  // A reader that leaves early, such as `head`, must not change the exit code.
  stream ??= process.stdout.on("error", () => {});
  stream.write(rest);
}

export const print = (sentence: string): void => write(`${printable(sentence)}\n`);

export const printError = (sentence: string): void => console.error(printable(sentence));

export function printJson(value: unknown): void {
  const lines = JSON.stringify(value, null, 2).split("\n");
  write(`${lines.map(printable).join("\n")}\n`);
}

/** Runs a read, and shows how far it is on a terminal once it has taken a moment. */
export async function withProgress<T>(
  read: (onProgress: (bytesRead: number, bytesInAll?: number) => void) => Promise<T>,
): Promise<T> {
  if (!isTerminal("stderr")) return read(() => {});
  const megabytes = (bytes: number) => grouped(Math.round(bytes / 1e6));
  const show = (text: string) => process.stderr.write(`\r\x1b[K${text}`);
  let nextShown = performance.now() + 300;
  let isShown = false;
  try {
    return await read((bytesRead, bytesInAll) => {
      if (performance.now() < nextShown) return;
      nextShown = performance.now() + 100;
      isShown = true;
      const done = megabytes(bytesRead);
      const share =
        bytesInAll && `${bar(bytesRead, bytesInAll)} ${done} of ${megabytes(bytesInAll)}`;
      show(`Reading: ${share || done} MB`);
    });
  } finally {
    if (isShown) show("");
  }
}
