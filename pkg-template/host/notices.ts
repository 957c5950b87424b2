import { keyOf } from "../document/find.js";
import { enabledPlugins, levelsOf } from "../document/levels.js";
import type { Entry, Settings } from "../types.js";

const NOT_ENABLED =
  'Daily quotas are set, but nothing enforces them: "daily-quota" is not in plugins["limit-check"].';

const orphaned = (id: string) =>
  `The daily quota on model key ${id} is orphaned: the key is in no agent's lineage, so the quota ` +
  "limits no launch. Move it to a current key, or remove it.";

/** What an operator should hear once, for as long as it stays true. It is kept in memory only. */
export class Notices {
  /** Each sentence, by the key id that it is about, or by itself. */
  #current = new Map<unknown, string>();
  readonly #told = new Set<unknown>();

  /** Without `entries`, the count has failed, and only a quota that is gone stops being an orphan. */
  update(settings: Settings, entries?: Entry[]): void {
    const { account, key } = levelsOf(settings);
    const keyIds = Object.keys(key);
    const orphans = entries
      ? entries.filter(({ orphan }) => orphan).map(({ id }) => String(id))
      : keyIds.filter((id) => this.#current.has(keyOf(id)));
    this.#current = new Map(orphans.map((id) => [keyOf(id), orphaned(id)]));

    const hasQuotas = keyIds.length > 0 || Object.keys(account).length > 0;
    if (hasQuotas && !enabledPlugins(settings).includes("daily-quota")) {
      this.#current.set(NOT_ENABLED, NOT_ENABLED);
    }
    for (const topic of this.#told) if (!this.#current.has(topic)) this.#told.delete(topic);
  }

  /** Logs what is new. A sentence that fails to be logged is tried again the next time. */
  async tell(log: (message: string) => unknown): Promise<void> {
    for (const [topic, sentence] of this.#current) {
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
