import { QuotaError } from "../input/error.js";
import { describe, isPlain, NAME_LENGTH, reading, unexpected } from "../input/given.js";
import { addCosts, costOf, type Rates } from "./cost.js";
import type { Request } from "./fields.js";
import { ratesOf } from "./list.js";
import { checkPrices } from "./overrides.js";
import { requestsOf } from "./response.js";
import type { ModelResponse, ResponseUsage, UsageOptions } from "./types.js";

/** Finding a model in the list takes far longer than all the rest. */
const remembered = new Map<string, Rates>();
/** A response names its own model, so there is no end to the names. */
const MOST_REMEMBERED = 1000;

/** The four amounts that a response was billed for, which never overlap, and what they cost. */
export function usageOf(response: ModelResponse, options: UsageOptions = {}): ResponseUsage {
  const { model, prices } = reading("bad-call", "options", () => checkOptions(options));
  const overrides = checkPrices(prices, "bad-prices", "prices");
  const requests = reading("bad-record", "response", () => requestsOf(response, "response"));
  const answered = requests.at(-1)?.model;
  const now = Date.now();

  const usage = {
    input: 0,
    output: 0,
    cacheWrite: 0,
    cacheRead: 0,
    model: model ?? answered ?? "unknown",
    cost: 0,
    estimated: false,
  };
  for (const request of requests) {
    // An advisor, or a step that another model took, keeps its own prices.
    const id = request.model === answered ? usage.model : (request.model ?? usage.model);
    const rates = overrides(id) ?? listedRates(id, request);
    const { billed } = request;
    usage.input += billed.input;
    usage.output += billed.output;
    usage.cacheWrite += billed.cacheWrite;
    usage.cacheRead += billed.cacheRead;
    usage.cost = addCosts(usage.cost, costOf(rates, billed, now));
    usage.estimated ||= rates.estimated;
  }
  const most = Math.max(usage.input, usage.output, usage.cacheWrite, usage.cacheRead);
  if (!Number.isSafeInteger(most)) {
    throw new QuotaError("bad-record", "response", "has counts that add up to more than 2^53 − 1");
  }
  return usage;
}

function checkOptions(options: unknown): { model: string | undefined; prices: unknown } {
  if (!isPlain(options)) throw unexpected("bad-call", "options", options, "{ model, prices }");
  const stray = Object.keys(options).find((key) => key !== "model" && key !== "prices");
  if (stray !== undefined) {
    const problem = `has the field ${describe(stray)}, expected only model and prices`;
    throw new QuotaError("bad-call", "options", problem);
  }
  const { model, prices } = options;
  if (model === undefined || (typeof model === "string" && model && model.length <= NAME_LENGTH)) {
    return { model, prices };
  }
  throw unexpected("bad-call", "options.model", model, `a name of 1 to ${NAME_LENGTH} characters`);
}

function listedRates(model: string, request: Request): Rates {
  if (remembered.size > MOST_REMEMBERED) remembered.clear();
  const key = `${request.provider}\n${request.serviceTier}\n${model}`;
  return remembered.getOrInsertComputed(key, () => ratesOf(model, request));
}
