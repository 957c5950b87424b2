// The price list, as installed. It takes long to load, and it is never asked to update itself.

import {
  findProvider,
  type MatchLogic,
  type ModelInfo,
  type Provider,
} from "@pydantic/genai-prices";
import { QuotaError } from "../input/error.js";
import { bandsOf, periodsOf } from "./bands.js";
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
const SAME_MODEL = /^(?:-(?:preview|exp|latest|\d{2,}))*$/;

/** A model's listed rates, else those of its family's newest, else of its provider's dearest. */
export function ratesOf(model: string, service: Service = { provider: "anthropic" }): Rates {
  const id = model.trim().toLowerCase();
  const name = bareName(id);
  const rates = (entry: ModelInfo | undefined, estimated: boolean) =>
    entry && { pricedAs: entry.id, estimated, bands: bandsOf(entry, service.serviceTier) };
  const among = (providers: (Provider | undefined)[], find: Finder) =>
    providers.map((provider) => provider && find(provider, name)).find(Boolean);
  const listed: Finder = (provider) => entryOf(provider, [name, undated(name), id]);
  const named = (providerId: string) => findProvider({ providerId });

  const maker = findProvider({ modelId: name }) ?? findProvider({ modelId: id });
  const own = [maker, named(service.provider)];
  const found =
    rates(among(own, listed), false) ??
    rates(
      among(maker ? [] : HOSTS.map(named), (host) => paid(listed(host, name))),
      true,
    ) ??
    rates(among(own, newestOfFamily) ?? among([...own, named("openai")], dearest), true);
  if (!found) throw new QuotaError("internal-error", "the price list", "has no prices");
  return found;
}

type Finder = (provider: Provider, name: string) => ModelInfo | undefined;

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
  if ("ends_with" in rule) return name.endsWith(rule.ends_with.toLowerCase());
  const text = ("contains" in rule ? rule.contains : rule.starts_with).toLowerCase();
  const at = name.indexOf(text);
  if (at < 0 || (at > 0 && "starts_with" in rule)) return false;
  return text.endsWith("-") || SAME_MODEL.test(name.slice(at + text.length));
}
