// What the host's functions say at one moment, and what the enabled plug-ins make of it.

import { enabledPlugins, PLUGIN } from "../document/enforcement.js";
import { levelsOf, needsLineages } from "../document/levels.js";
import { isThenable } from "../input/deadline.js";
import { QuotaError } from "../input/error.js";
import { describe, isObject, unexpected } from "../input/given.js";
import type { Question } from "../plugin/mirror.js";
import type { Entry, Input, Ledger, Settings, Subject } from "../types.js";
import type { Notices } from "./notices.js";
import { subjectOf } from "./subject.js";
import type { Supplies } from "./supplies.js";
import type { HostOptions, Launch, LimitCheck, LimitsOptions, Reason } from "./types.js";

export class Situation {
  readonly #settings: Settings;
  readonly #plugins: [name: string, plugin: LimitCheck][];
  /** Nothing is fetched when no plug-in is enabled, but for the time that a store's holds need. */
  readonly #input: Input | undefined;

  private constructor(settings: Settings, plugins: [string, LimitCheck][], input?: Input) {
    this.#settings = settings;
    this.#plugins = plugins;
    this.#input = input;
  }

  static async of(settings: Settings, host: HostOptions, supplies: Supplies): Promise<Situation> {
    const hasKeyQuota = needsLineages(levelsOf(settings));
    const plugins = enabledPlugins(settings).map((name) => findPlugin(host.plugins, name));
    const hasStore = host.store !== undefined;
    if (plugins.length === 0 && !hasStore) return new Situation(settings, plugins);

    const fetches = [
      hasStore ? undefined : supplies.call("records", () => (host as LimitsOptions).records()),
      hasKeyQuota && plugins.length > 0
        ? supplies.call("lineages", () => host.lineages?.())
        : undefined,
    ] as const;
    const [records, lineages] = fetches.some(Boolean) ? await Promise.all(fetches) : [];
    // Read last, so that a slow fetch cannot leave the question in yesterday.
    const now = await supplies.now();
    return new Situation(settings, plugins, { settings, records, lineages, now } as Input);
  }

  get isEnforced(): boolean {
    return this.#plugins.length > 0;
  }

  get hasOtherPlugins(): boolean {
    return this.#plugins.some(([name]) => name !== PLUGIN);
  }

  /** Gives it a store's records. */
  count(records: Ledger): void {
    (this.#input as Input).records = records;
  }

  subjectOf(launch: Launch): Subject {
    return subjectOf(launch, this.#settings, this.isEnforced);
  }

  /** What a store's mirror is asked. It has no quotas unless this package's plug-in is enabled. */
  ownInput(subject?: Subject): Question {
    const { lineages, now } = this.#input as Input;
    const settings = this.#plugins.some(([name]) => name === PLUGIN) ? this.#settings : {};
    return { settings, lineages, now, subject, strict: true };
  }

  /** The first plug-in's refusal, if any but `except` refuses. */
  refusal(method: "mayLaunch" | "mustStop", subject: Subject, except?: string): Reason | undefined {
    for (const [name, plugin] of this.#plugins) {
      if (name === except) continue;
      const answer: unknown = plugin[method]({ ...this.#inputOf(name), subject });
      if (answer === null) continue;
      if (isObject(answer) && isText(answer.code) && isText(answer.message)) {
        return { code: answer.code, message: answer.message };
      }
      throw malformed(name, method, answer, "null or { code, message }");
    }
    return undefined;
  }

  entries(subject?: Subject): Entry[] {
    return this.#plugins.flatMap(([name, plugin]) => {
      const answer = plugin.report({ ...this.#inputOf(name), ...(subject && { subject }) });
      if (Array.isArray(answer) && [...answer].every(isObject)) return answer as Entry[];
      throw malformed(name, "report", answer, "an array of entries");
    });
  }

  /** Has `notices` log what a launch has shown. */
  tell(notices: Notices, { modelKeyId }: Subject): void {
    notices.afterLaunch(this.#settings, this.hasOtherPlugins, modelKeyId, this.#input?.lineages);
  }

  #inputOf(name: string): Input {
    return { ...(this.#input as Input), ...(name === PLUGIN && { strict: true }) };
  }
}

function findPlugin(plugins: HostOptions["plugins"], name: string): [string, LimitCheck] {
  const plugin = Object.hasOwn(plugins, name) ? plugins[name] : undefined;
  if (plugin?.interfaceVersion === 2) return [name, plugin];
  const problem = plugin ? `has interface ${describe(plugin.interfaceVersion)}` : "is missing";
  const expected = "expected limit-check interface 2, since the document enables it";
  throw new QuotaError("bad-plugin", `plug-in ${describe(name)}`, `${problem}, ${expected}`);
}

function malformed(name: string, method: string, answer: unknown, expected: string): QuotaError {
  // Left alone, its rejection would end the host's process.
  if (isThenable(answer)) answer.then(undefined, () => {});
  return unexpected("bad-plugin", `${method}() of plug-in ${describe(name)}`, answer, expected);
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
