// What a request costs at given rates. Nothing here loads the price list.

/** The four amounts. They never overlap. */
export interface Amounts {
  input: number;
  output: number;
  cacheWrite: number;
  cacheRead: number;
}

/** Tokens that may have a price of their own, and the amount that holds each kind. */
const PARTS = [
  { part: "cacheWrite1h", whole: "cacheWrite" },
  { part: "inputAudio", whole: "input" },
  { part: "inputImage", whole: "input" },
  { part: "inputVideo", whole: "input" },
  { part: "cacheReadAudio", whole: "cacheRead" },
  { part: "cacheReadImage", whole: "cacheRead" },
  { part: "outputAudio", whole: "output" },
  { part: "outputImage", whole: "output" },
  { part: "outputVideo", whole: "output" },
] as const;

export type Part = (typeof PARTS)[number]["part"];
export type Parts = { [part in Part]?: number | undefined };

/** What one request is billed for. */
export interface Billed extends Amounts, Parts {
  webSearches?: number | undefined;
}

/** Dollars for a million tokens, and the conditions under which they hold. */
export interface Band extends Amounts, Parts {
  /** Dollars for a thousand. */
  webSearches?: number | undefined;
  /** From this time on, in milliseconds since 1970. */
  from?: number;
  /** Between these two times of the UTC day, in milliseconds. It may span midnight. */
  daily?: [start: number, end: number];
  /** For a request whose prompt, cached or not, has more tokens than this. */
  over?: number;
}

/** A model's prices, as data that survives JSON. */
export interface Rates {
  /** The model whose prices these are. */
  pricedAs: string;
  /** They stand in for prices that are not known. */
  estimated: boolean;
  /** The last that holds is used. The first always holds. */
  bands: [Band, ...Band[]];
}

/** Anthropic's and OpenAI's price for a thousand, so that a search is never free by omission. */
const WEB_SEARCHES = 10;
const DAY = 86_400_000;

/** The dollars, to the billionth, that one request cost at the time `at`. */
export function costOf({ bands }: Rates, billed: Billed, at: number): number {
  const prompt = billed.input + billed.cacheWrite + billed.cacheRead;
  const band = bands.findLast((band) => holds(band, prompt, at)) ?? bands[0];
  let millionths =
    billed.input * band.input +
    billed.output * band.output +
    billed.cacheWrite * band.cacheWrite +
    billed.cacheRead * band.cacheRead +
    (billed.webSearches ?? 0) * (band.webSearches ?? WEB_SEARCHES) * 1000;
  for (const { part, whole } of PARTS) {
    const tokens = billed[part];
    if (tokens) {
      millionths += Math.min(tokens, billed[whole]) * ((band[part] ?? band[whole]) - band[whole]);
    }
  }
  return Math.round(Math.max(millionths, 0) * 1000) / 1e9;
}

/** Adds two costs, and leaves no floating-point residue. */
export function addCosts(a: number, b: number): number {
  return Math.round((a + b) * 1e9) / 1e9;
}

function holds({ from, daily, over }: Band, prompt: number, at: number): boolean {
  if ((from !== undefined && at < from) || (over !== undefined && prompt <= over)) return false;
  if (!daily) return true;
  const [start, end] = daily;
  return (at - start + DAY) % DAY < (end - start + DAY) % DAY;
}
