// Which listed model's prices stand in for those of a model that is not listed.

import { findProvider, type ModelInfo, type Provider } from "@pydantic/genai-prices";
import { bandAt, periodsOf } from "./bands.js";
import { undated } from "./model-name.js";

/** A family is a name's words without its numbers: `claude-3-opus` is in that of `claude-opus-5`. */
export function newestOfFamily(provider: Provider, name: string): ModelInfo | undefined {
  const models = paidModels(provider);
  const known = new Set(models.flatMap(({ id }) => wordsOf(id)));
  const words = wordsOf(name);
  // A word that the list never uses, such as `thinking`, leaves the family as it is.
  const family = words.filter((word) => known.has(word));
  const members = models.filter(({ id }) => wordsOf(id).join() === family.join());
  // A brand alone is a family only if a line of models is named so, as `gpt-4` and `gpt-5` are.
  if (family.length < 2 && (words.length > 1 || members.length < 2)) return undefined;
  const byVersion = (a: ModelInfo, b: ModelInfo) =>
    versionOf(a.id).localeCompare(versionOf(b.id), "en", { numeric: true });
  return members.sort((a, b) => byVersion(a, b) || dearness(a) - dearness(b)).at(-1);
}

export function dearest(provider: Provider): ModelInfo | undefined {
  return paidModels(provider)
    .sort((a, b) => dearness(a) - dearness(b))
    .at(-1);
}

/** Google also lists the Claude models that it resells, and those are not its own. */
function paidModels(provider: Provider): ModelInfo[] {
  const isResold = ({ id }: ModelInfo) =>
    provider.fallback_model_providers?.includes(findProvider({ modelId: id })?.id ?? "");
  return provider.models.filter((model) => dearness(model) > 0 && !isResold(model));
}

function dearness(model: ModelInfo): number {
  const { input, output } = bandAt(periodsOf(model).at(-1)?.prices ?? {}, 0);
  return input + output;
}

function wordsOf(name: string): string[] {
  const words: string[] = undated(name.toLowerCase()).match(/[a-z]+/g) ?? [];
  return words.filter((word) => word !== "preview");
}

function versionOf(name: string): string {
  return undated(name).match(/\d+/g)?.join(".") ?? "";
}
