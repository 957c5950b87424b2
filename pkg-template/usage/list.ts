// The price list, as installed. It takes long to load, and it is never asked to update itself.

import {
  findProvider,
  type MatchLogic,
  type ModelInfo,
  type Provider,
} from "@pydantic/genai-prices";
import { QuotaError } from "../input/error.js";
import { bandsOf, periodsOf, unlistedPremium } from "./bands.js";
import type { Rates } from "./cost.js";
import { bareName, undated } from "./model-name.js";
import { dearest, newestOfFamily } from "./stand-in.js";

/** What a response tells of where it was served. */
export interface Service {
  /** Whose API answered. It matters only for a model whose name does not tell its maker. */
  provider: string;
  /** The response's `service_tier`, such as `priority` or `batch`. */
  serviceTier?: string | undefined;
}

/** Those who serve others' models. One's price is an estimate of another's. */
const HOSTS = ["groq", "aws", "together", "openrouter"];
/** What may follow a listed name and leave it the same model. */
const SAME_MODEL = /^(?:-(?:preview|exp|latest|\d\d-\d\d|\d{3,}|e?\d+b-it|v\d:\d))*$/;

/** A model's listed rates, else those of its family's newest, else of its provider's dearest. */
export function ratesOf(model: string, service: Service = { provider: "anthropic" }): Rates {
  const id = model.trim().toLowerCase();
  const name = bareName(id);
  const names = [name, undated(name), id];
  const maker = findProvider({ modelId: name }) ?? findProvider({ modelId: id });
  const own = [maker?.id ?? "", service.provider];

  const listed = firstOf(own, (provider) => entryOf(provider, names));
  const entry =
    listed ??
    firstOf(maker ? [] : HOSTS, (host) => paid(entryOf(host, names))) ??
    firstOf(own, (provider) => newestOfFamily(provider, name)) ??
    firstOf([...own, "openai"], dearest);
  if (!entry) throw new QuotaError("internal-error", "the price list", "has no prices");

  const { serviceTier } = service;
  const estimated = !listed || unlistedPremium(entry, serviceTier) > 1;
  return { pricedAs: entry.id, estimated, bands: bandsOf(entry, serviceTier) };
}

function firstOf(providerIds: string[], find: (provider: Provider) => ModelInfo | undefined) {
  const providers = providerIds.values().map((providerId) => findProvider({ providerId }));
  return providers.map((provider) => provider && find(provider)).find(Boolean);
}

function entryOf(provider: Provider, names: string[]): ModelInfo | undefined {
  // A model that is billed by the minute or the page has no price for tokens. One with none is free.
  const isByTokens = (model: ModelInfo) =>
    paid(model) || periodsOf(model).every(({ prices }) => Object.keys(prices).length === 0);
  const named = (name: string) =>
    provider.models.find((model) => model.id === name || fits(model.match, name));
  return names.map(named).find((model) => model && isByTokens(model));
}

function paid(model: ModelInfo | undefined): ModelInfo | undefined {
  return model && periodsOf(model).every(({ prices }) => prices.input_mtok) ? model : undefined;
}

/** Stricter than the list's own matching, which takes `claude-opus-4-10` for `claude-opus-4-1`. */
function fits(rule: MatchLogic, name: string): boolean {
  if ("or" in rule) return rule.or.some((each) => fits(each, name));
  if ("and" in rule) return rule.and.every((each) => fits(each, name));
  if ("regex" in rule) return new RegExp(rule.regex).test(name);
  if ("equals" in rule) return name === rule.equals.toLowerCase();
  const text = Object.values(rule).join().toLowerCase().replace(/-$/, "");
  const at = name.indexOf(text);
  // A region or a vendor may come first, as in `us.amazon.nova-pro`.
  const isAtStart = at === 0 || (at > 0 && name[at - 1] === ".");
  return isAtStart && SAME_MODEL.test(name.slice(at + text.length));
}
