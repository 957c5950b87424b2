import { enabledPlugins, PLUGIN } from "../document/enforcement.js";
import { keyOf, lineageOf } from "../document/find.js";
import { quotasOf } from "../document/levels.js";
import { listsOtherPlugins, straysIn, WHERE_IT_BELONGS } from "../document/strays.js";
import type { Entry, Lineages, Settings } from "../types.js";

type Log = (message: string) => unknown;

const MOST_KEYS = 10_000;

const NOT_ENABLED =
  'Daily quotas are set, but nothing enforces them: "daily-quota" is not in plugins["limit-check"].';

const orphaned = ({ scope, id, key }: Entry) =>
  scope === "budget"
    ? `The budget ${JSON.stringify(id)} is orphaned: its model key ${key} is in no agent's lineage, ` +
      "so it limits no launch. Give it a current key, or remove it."
    : `The daily quota on model key ${id} is orphaned: the key is in no agent's lineage, so the ` +
      "quota limits no launch. Move it to a current key, or remove it.";

const stray = (path: string) =>
  `${path} is shaped like a quota, and daily-quota does not read it. It limits nothing unless ` +
  `another plug-in does. ${WHERE_IT_BELONGS}.`;

const unknownKey = (id: string) =>
  `A launch has the model key ${id}, which is in no agent's lineage, so no key quota limits it.`;

const topicOf = ({ scope, id }: Pick<Entry, "scope" | "id">) =>
  scope === "key" ? keyOf(String(id)) : `${scope} ${id}`;

/** Sentences that are each logged once, for as long as they stay true. */
class Topics {
  current = new Map<unknown, string>();
  readonly #told = new Set<unknown>();

  replace(sentences: (readonly [topic: unknown, sentence: string])[]): void {
    this.current = new Map(sentences);
    for (const topic of this.#told) if (!this.current.has(topic)) this.#told.delete(topic);
  }

  /** A sentence that fails to be logged is tried again the next time. */
  async tell(log: Log): Promise<void> {
    for (const [topic, sentence] of this.current) {
      if (this.#told.has(topic)) continue;
      this.#told.add(topic);
      try {
        await log(sentence);
      } catch (thrown) {
        this.#told.delete(topic);
        throw thrown;
      }
    }
  }
}

/** What an operator should hear once. It is kept in memory only. */
export class Notices {
  readonly #log: Log;
  readonly #quotas = new Topics();
  readonly #strays = new Topics();
  readonly #keys = new Set<unknown>();

  constructor(log: Log) {
    this.#log = log;
  }

  /** Without `entries`, the count has failed, and only a quota that is gone stops being an orphan. */
  async afterRefresh(settings: Settings, entries?: Entry[]): Promise<void> {
    const quotas = quotasOf(settings);
    const standing = new Set(entries ? [] : quotas.map(topicOf));
    const sentences = entries
      ? entries.filter(({ orphan }) => orphan).map((it) => [topicOf(it), orphaned(it)] as const)
      : [...this.#quotas.current].filter(([topic]) => standing.has(topic as string));
    const isUnenforced = quotas.length > 0 && !enabledPlugins(settings).includes(PLUGIN);
    this.#quotas.replace(isUnenforced ? [...sentences, [NOT_ENABLED, NOT_ENABLED]] : sentences);
    await this.#quotas.tell(this.#log);
    await this.#tellStrays(settings, listsOtherPlugins(settings));
  }

  /** No launch waits for these, or fails for them. */
  afterLaunch(
    settings: Settings,
    hasOtherPlugins: boolean,
    id?: string | null,
    lineages?: Lineages,
  ): void {
    if (hasOtherPlugins) this.#tellStrays(settings, true).catch(() => {});
    if (typeof id === "string" && lineages) this.#tellUnknownKey(id, lineages).catch(() => {});
  }

  async #tellStrays(settings: Settings, areAllowed: boolean): Promise<void> {
    this.#strays.replace((areAllowed ? straysIn(settings) : []).map((path) => [path, stray(path)]));
    await this.#strays.tell(this.#log);
  }

  async #tellUnknownKey(id: string, lineages: Lineages): Promise<void> {
    if (lineages.some((ids) => ids.includes(id))) return;
    const key = keyOf(id);
    if (this.#keys.has(key)) return;
    if (this.#keys.size === MOST_KEYS) this.#keys.clear();
    this.#keys.add(key);
    try {
      if (!lineageOf(lineages, id)) await this.#log(unknownKey(id));
    } catch {
      this.#keys.delete(key);
    }
  }
}
