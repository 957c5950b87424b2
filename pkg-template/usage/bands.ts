// Turns an entry of the price list into bands.

import type { ConditionalPrice, ModelInfo, ModelPrice } from "@pydantic/genai-prices";
import type { Band, Part, Rates } from "./cost.js";

const OPTIONAL_KEYS: [Part | "webSearches", string][] = [
  ["cacheWrite1h", "cache_write_1h_mtok"],
  ["inputAudio", "input_audio_mtok"],
  ["inputImage", "input_image_mtok"],
  ["inputVideo", "input_video_mtok"],
  ["cacheReadAudio", "cache_audio_read_mtok"],
  ["cacheReadImage", "cache_image_read_mtok"],
  ["outputAudio", "output_audio_mtok"],
  ["outputImage", "output_image_mtok"],
  ["outputVideo", "output_video_mtok"],
  ["webSearches", "web_searches_kcount"],
];

/** The model's prices over time, oldest first. */
export function periodsOf({ prices }: ModelInfo): ConditionalPrice[] {
  return Array.isArray(prices) ? prices : [{ prices }];
}

/** How a service tier, such as `priority` or `batch`, changes them. */
function variantsOf(model: ModelInfo, serviceTier: string | undefined): ConditionalPrice[] {
  return (model.price_variants ?? []).filter(({ when }) =>
    Object.values(when).every((value) => value === serviceTier),
  );
}

/** How many times the standard price to take for a dearer tier that the list has no price for. */
export function unlistedPremium(model: ModelInfo, serviceTier: string | undefined): number {
  const isDearer = serviceTier === "priority" || serviceTier === "fast";
  if (!isDearer || variantsOf(model, serviceTier).length > 0) return 1;
  // Twice is usual. Anthropic's first fast modes cost more.
  return /^claude-opus-4-[67]$/.test(model.id) ? 6 : 2;
}

export function bandsOf(model: ModelInfo, serviceTier: string | undefined): Rates["bands"] {
  const periods = periodsOf(model);
  const variants = variantsOf(model, serviceTier);
  // A variant lists only what differs from the prices of its time, and the first listed wins.
  const starts = new Set([...periods, ...variants].map(startOf).sort((a, b) => a - b));
  const varied = (start: number): ConditionalPrice => {
    const begun = (price: ConditionalPrice) => startOf(price) <= start;
    const layers = [periods.findLast(begun), ...variants.filter(begun).reverse()];
    return {
      ...[...periods, ...variants].find((price) => startOf(price) === start),
      prices: Object.assign({}, ...layers.map((layer) => layer?.prices)),
    };
  };
  const premium = unlistedPremium(model, serviceTier);
  const served = variants.length ? [...starts].map(varied) : periods;
  return served.flatMap((period) => tiersOf(period, premium)) as Rates["bands"];
}

function startOf({ constraint }: ConditionalPrice): number {
  return constraint?.type === "start_date" ? Date.parse(constraint.start_date) : 0;
}

function tiersOf(period: ConditionalPrice, premium: number): Band[] {
  const { constraint, prices } = period;
  const when: Pick<Band, "from" | "daily"> = {};
  if (constraint?.type === "start_date") when.from = startOf(period);
  if (constraint?.type === "time_of_date") {
    const ofDay = (time: string) => Date.parse(`1970-01-01T${time}`);
    when.daily = [ofDay(constraint.start_time), ofDay(constraint.end_time)];
  }
  const tiers = Object.values(prices).flatMap((price) =>
    typeof price === "object" ? price.tiers.map((tier) => tier.start) : [],
  );
  const longer = [...new Set(tiers)].sort((a, b) => a - b);
  return [
    { ...bandAt(prices, 0, premium), ...when },
    ...longer.map((over) => ({ ...bandAt(prices, over + 1, premium), ...when, over })),
  ];
}

/** The prices for a prompt of this many tokens. What has no price of its own costs as input does. */
export function bandAt(prices: ModelPrice, prompt: number, premium = 1): Band {
  const rate = (key: string) => {
    const price = prices[key];
    const dollars =
      typeof price === "object"
        ? (price.tiers.findLast((tier) => prompt > tier.start)?.price ?? price.base)
        : price;
    return dollars && key.endsWith("_mtok") ? dollars * premium : dollars;
  };
  const input = rate("input_mtok") ?? 0;
  const band: Band = {
    input,
    output: rate("output_mtok") ?? input,
    cacheWrite: rate("cache_write_mtok") ?? input,
    cacheRead: rate("cache_read_mtok") ?? input,
  };
  for (const [field, key] of OPTIONAL_KEYS) if (key in prices) band[field] = rate(key);
  return band;
}
